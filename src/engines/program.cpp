#include "program.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/model/usage.hpp"
#include "crewd/phrases/models.hpp"

namespace crewd::engines {
namespace {

using model::Failure;

constexpr Duration time_to_start = 1min;
/// Claude Code is told a history one message at a time.
constexpr Duration time_for_an_entry = 50ms;
constexpr Duration longest_silence = 15min;
/// How long a call waits for the rest of its response, once that has fallen silent.
constexpr Duration longest_gap = 5s;
constexpr Duration between_tries_at_a_limit = 5min;
/// For a reset that is past by our clock, and not yet by the vendor's.
constexpr Duration after_a_late_reset = 30s;

std::string fingerprint_of(const model::Entry& entry) {
  std::string parts = fmt::format("{} {} {}", static_cast<int>(entry.role), entry.call_id, fingerprint(entry.text));
  for (const model::ToolCall& call : entry.calls) parts += call.id + call.name + fingerprint(call.arguments);
  for (const model::Media& media : entry.media) parts += fingerprint(media.base64);
  return fingerprint(parts);
}

std::string setup_of(const config::Model& model, const model::Request& request) {
  std::string parts = model.ref() + model.thinking + request.asker.workspace + fingerprint(request.system);
  parts += request.asker.for_owner ? "owner" : "other";
  for (const model::ToolSpec& tool : request.tools)
    parts += fingerprint(tool.name + tool.description + tool.parameters);
  return fingerprint(parts);
}

/// Another model may have made the calls, with ids that repeat or that this vendor refuses.
std::vector<model::Entry> with_plain_ids(std::span<const model::Entry> entries, std::size_t from) {
  std::vector<model::Entry> copies(entries.begin() + static_cast<std::ptrdiff_t>(from), entries.end());
  std::size_t position = from;
  std::size_t reply = 0;
  const auto rename = [&](std::string& id) { id = fmt::format("call_{}_{}", reply, fingerprint(id)); };
  for (model::Entry& entry : copies) {
    if (entry.role == model::Role::assistant) reply = position;
    if (entry.role == model::Role::tool) rename(entry.call_id);
    for (model::ToolCall& call : entry.calls) rename(call.id);
    ++position;
  }
  return copies;
}

}  // namespace

Program::~Program() {
  if (child_) child_->terminate();
}

bool Program::can_go_on(const config::Model& model, const model::Request& request) const {
  if (has_exited() || *model.engine != engine() || setup_of(model, request) != setup_) return false;
  if (request.entries.size() <= held_.size() ||
      !std::ranges::equal(request.entries.first(held_.size()), held_, {}, fingerprint_of))
    return false;
  return !awaits_results() || progress_.accepts(request.entries.subspan(held_.size()));
}

Task<Attempt<model::Reply>> Program::ask(const model::Request& request) {
  const Duration limit = time_to_start + (time_for_an_entry * std::ssize(request.entries));
  const auto begun = co_await within(needs_.clock, limit, begin(request));
  if (!begun) co_return std::unexpected(fault(Failure::unavailable, phrases::engine_slow_start() + describe(limit)));
  if (!*begun) co_return std::unexpected(begun->error());
  for (const model::Entry& entry : request.entries.subspan(held_.size())) held_.push_back(fingerprint_of(entry));

  CREWD_CO_TRY(model::Reply reply, co_await await_reply(request));
  held_.push_back(fingerprint_of(reply.entry));
  reply.cost = on_plan_ ? 0.0 : model::cost_of(reply.usage, model_);
  co_return reply;
}

Task<Attempt<>> Program::begin(const model::Request& request) {
  if (awaits_results()) {
    progress_.add_results(request.entries.subspan(held_.size()));
    send_answers();
    co_return Attempt<>();
  }
  if (!child_) {
    setup_ = setup_of(model_, request);
    if (engine().own_tools && !request.tools.empty()) workspace_ = request.asker.workspace;
    CREWD_CO_TRY(co_await open(request));
  }
  co_return co_await tell(with_plain_ids(request.entries, held_.size()));
}

Task<Attempt<model::Reply>> Program::await_reply(const model::Request& request) {
  for (std::size_t shown = 0;;) {
    if (auto reply = progress_.next_reply()) co_return std::move(*reply);
    const std::string& draft = progress_.draft();
    if (std::exchange(shown, draft.size()) != draft.size() && request.on_text) request.on_text(draft);
    if (has_exited() || !progress_.has_requests()) {
      CREWD_CO_TRY(co_await next_message());
    } else if (!co_await child_->inbox().changed().wait_for(needs_.clock, longest_gap)) {
      progress_.stop_waiting_for_response();
    }
  }
}

Task<Attempt<>> Program::next_message() {
  rpc::Inbox& inbox = child_->inbox();
  if (inbox.ended())
    co_return std::unexpected(fault(Failure::unavailable, phrases::engine_stopped() + inbox.ended()->message));
  if (co_await inbox.changed().wait_for(needs_.clock, longest_silence)) co_return Attempt<>();
  co_return std::unexpected(fault(Failure::unavailable, phrases::engine_silent() + describe(longest_silence)));
}

void Program::send_answers() {
  for (const OpenCall& open : progress_.take_answerable()) child_->send(answer(open));
}

Task<agent::ToolResult> Program::run_own_call() {
  child_->send(answer(progress_.allow()));
  for (;;) {
    if (const auto report = progress_.take_report())
      co_return agent::ToolResult{.text = report->text, .is_error = report->is_error};
    if (reports_calls_together() && progress_.wants_more_leave())
      co_return agent::ToolResult{.text = "It was started beside the next call, whose result includes this one's."};
    if (const Attempt<> heard = co_await next_message(); !heard)
      co_return agent::ToolResult::error("The outcome of this call is unknown. " + heard.error().message);
  }
}

Launch Program::launch(std::vector<std::string> arguments, Environment variables) const {
  arguments.insert(arguments.begin(), engine().command);
  Environment environment = engine().environment;
  environment.merge(variables);
  return {std::move(arguments), std::move(environment), has_own_tools() ? fs::path(workspace_) : needs_.folder};
}

Attempt<> Program::start(Launch launch) {
  if (find_program(engine().command, launch.environment).empty()) {
    return std::unexpected(
        fault(Failure::unusable, phrases::engine_missing() + repair_for(engine(), Login::not_installed)));
  }
  std::error_code ignored;
  fs::create_directories(launch.directory, ignored);
  auto started = rpc::Child::start(needs_.scope, needs_.clock, std::move(launch), [this](const Json& message) {
    Json reply = take(message);
    send_answers();
    return reply;
  });
  if (!started)
    return std::unexpected(fault(Failure::unusable, phrases::engine_unstartable() + started.error().message));
  child_ = std::move(*started);
  return {};
}

model::Fault Program::fault(Failure kind, std::string_view what) const {
  std::string message = fmt::format("{} {}", engine().title, excerpt(mask_secrets(std::string(what)), 600));
  if (!message.ends_with('.')) message += '.';
  return {kind, std::move(message)};
}

model::Fault Program::signed_out() const {
  return fault(Failure::auth, phrases::engine_signed_out() + repair_for(engine(), Login::signed_out));
}

model::Fault Program::usage_limit(std::int64_t reset) const {
  const Time now = needs_.clock.now();
  const std::int64_t ahead =
      std::max<std::int64_t>(reset, 0) - std::chrono::floor<std::chrono::seconds>(now).time_since_epoch().count();
  const bool is_reset = ahead > 0 && ahead < (24h * 40) / 1s;
  model::Fault limited = fault(Failure::throttled, phrases::engine_at_limit());
  const bool is_late = ahead <= 0 && ahead > -(between_tries_at_a_limit / 1s);
  const Time retry = now + (is_late ? after_a_late_reset : between_tries_at_a_limit);
  limited.limit = {engine().title, is_reset ? Time(reset * 1s) : retry, is_reset};
  return limited;
}

std::shared_ptr<Program> make_program(Needs needs, config::Model model) {
  const auto make = model.engine->kind == config::Engine::Kind::claude ? make_claude : make_codex;
  return make(std::move(needs), std::move(model));
}

Json arguments_of(const model::ToolCall& call) {
  Json arguments = parse_json_or_null(call.arguments);
  return arguments.is_object() ? arguments : Json::object();
}

std::string note_on_own_shell(std::string_view own, std::string_view ours) {
  return fmt::format(
      "`{0}` is the same as `{1}` with `elevated`: it runs on the host, so each command may have to wait for a "
      "person's "
      "approval. Your earlier calls of `{0}` may be shown as such calls of `{1}`.",
      own, ours);
}

model::ToolCall host_command(std::string id, const std::string& command, const std::string& folder) {
  Json arguments{{"command", command}, {"elevated", true}};
  if (!folder.empty()) arguments["workdir"] = folder;
  return {std::move(id), "exec", to_text(arguments)};
}

}  // namespace crewd::engines
