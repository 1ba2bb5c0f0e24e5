#include "progress.hpp"

#include <algorithm>

#include "crewd/model/usage.hpp"

namespace crewd::engines {
namespace {

bool is_requested(const OpenCall& open) { return !open.request.is_null(); }
bool lacks_result(const OpenCall& open) { return open.handed_out && !open.result; }

}  // namespace

void Progress::begin_response() {
  if (std::exchange(responding_, true)) return;
  for (auto& [id, result] : running_) result = result.value_or(model::Entry{.text = "It goes on in the background."});
  std::erase_if(calls_, [](const OpenCall& open) { return !is_requested(open); });
  draft_.clear();
  reply_.entry.text.clear();
}

void Progress::add_text(std::string_view text) {
  std::string& said = reply_.entry.text;
  if (!said.empty() && !text.empty()) said += "\n\n";
  said += text;
}

void Progress::announce(model::ToolCall call, bool ours) {
  if (find(call.id) == nullptr) calls_.push_back({.call = std::move(call), .ours = ours});
}

void Progress::end_response(const model::Usage& usage) {
  responding_ = false;
  // Only the last response tells how large the context is.
  reply_.discarded_tokens = reply_.usage.prompt() + reply_.usage.output;
  model::add_usage(reply_.usage, usage);
}

void Progress::request(OpenCall asked) {
  OpenCall* known = find(asked.call.id);
  if (known == nullptr) return calls_.push_back(std::move(asked));
  if (known->ours) {
    known->request = std::move(asked.request);
  } else {
    *known = std::move(asked);
  }
}

void Progress::report_result(model::Entry result) {
  for (auto& [id, known] : running_) {
    if (id == result.call_id) known = result;
  }
}

const OpenCall& Progress::allow() {
  OpenCall& open = *own_call();
  open.allowed = true;
  running_.emplace_back(open.call.id, std::nullopt);
  return open;
}

bool Progress::wants_more_leave() const {
  return std::ranges::any_of(calls_,
                             [](const OpenCall& open) { return !open.ours && !open.allowed && is_requested(open); });
}

std::optional<model::Entry> Progress::take_report() {
  if (!ending_ && std::ranges::any_of(running_, [](const auto& call) { return !call.second; })) return std::nullopt;
  model::Entry report;
  for (const auto& [id, result] : std::exchange(running_, {})) {
    report.text += (report.text.empty() ? "" : "\n---\n") + (result ? result->text : "Its outcome is unknown.");
    report.is_error |= !result || result->is_error;
  }
  return report;
}

bool Progress::has_requests() const {
  return std::ranges::any_of(calls_, [](const OpenCall& open) { return !open.handed_out && is_requested(open); });
}

/// crewd's calls go out together, since a step that ends the turn must know of those after it. An own tool's goes
/// alone, since the program runs it only once all before it are answered.
std::vector<model::ToolCall> Progress::hand_out() {
  std::vector<model::ToolCall> calls;
  bool in_order = true;
  for (OpenCall& open : calls_) {
    if (open.handed_out) continue;
    in_order &= open.ours;
    if (!in_order && !is_requested(open)) continue;
    if (!open.ours && !calls.empty()) break;
    open.handed_out = true;
    calls.push_back(open.call);
    if (!open.ours) break;
  }
  return calls;
}

std::optional<Result<model::Reply, model::Fault>> Progress::next_reply() {
  if (ending_ && !*ending_) return std::unexpected(ending_->error());
  if (!ending_ && (responding_ || !has_requests())) return std::nullopt;
  model::Reply reply = std::exchange(reply_, {});
  reply.entry.role = model::Role::assistant;
  if (ending_) {
    reply.stop = **ending_;
    if (reply.entry.text.empty()) reply.entry.text = std::move(held_words_);
    *this = {};
    return reply;
  }
  reply.entry.calls = hand_out();
  draft_.clear();
  // Words beside a call can end the turn, which must not happen while a script or a response has more calls to make.
  if (!reply.entry.text.empty() && !std::ranges::all_of(calls_, &OpenCall::handed_out))
    held_words_ = std::exchange(reply.entry.text, {});
  return reply;
}

bool Progress::accepts(std::span<const model::Entry> results) const {
  auto result = results.begin();
  for (const OpenCall& open : calls_) {
    if (!lacks_result(open)) continue;
    // A program cannot be told why its own tool was refused, or that the call waits for a card.
    if (result == results.end() || result->call_id != open.call.id || (!open.ours && !open.allowed)) return false;
    ++result;
  }
  return result == results.end();
}

void Progress::add_results(std::span<const model::Entry> results) {
  for (const model::Entry& result : results) find(result.call_id)->result = result;
  std::erase_if(calls_, [](const OpenCall& open) { return open.allowed; });
}

std::vector<OpenCall> Progress::take_answerable() {
  const auto is_answerable = [](const OpenCall& open) { return open.result && is_requested(open); };
  std::vector<OpenCall> taken;
  std::ranges::copy_if(calls_, std::back_inserter(taken), is_answerable);
  std::erase_if(calls_, is_answerable);
  return taken;
}

bool Progress::awaits_results() const { return std::ranges::any_of(calls_, lacks_result); }

OpenCall* Progress::find(std::string_view id) {
  const auto found = std::ranges::find_if(calls_, [&](const OpenCall& open) { return open.call.id == id; });
  return found == calls_.end() ? nullptr : &*found;
}

OpenCall* Progress::own_call() {
  const auto found =
      std::ranges::find_if(calls_, [](const OpenCall& open) { return open.handed_out && !open.ours && !open.allowed; });
  return found == calls_.end() ? nullptr : &*found;
}

}  // namespace crewd::engines
