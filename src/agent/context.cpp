#include "context.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::agent {
namespace {

using model::Role;

constexpr std::int64_t not_stored = -1;
constexpr std::size_t shortest_cut = 1000;
// Tool output is old once it is neither from the last few replies nor within the latest bytes.
constexpr int replies_kept_whole = 4;
constexpr std::size_t bytes_kept_whole = 32'000;
constexpr std::size_t trimmed_bytes = 1000;
constexpr std::size_t least_worth_trimming = 64'000;
/// The entries that most turns add.
constexpr std::size_t usual_growth = 16;

model::Entry summary_entry(std::string_view summary) {
  return {.text = fmt::format("[What came before, in short]\n{}", summary)};
}

std::string cut_text(std::string_view text, std::size_t bytes) {
  return bytes == 0 ? "[Left out: the model would not accept it.]" : abridge(text, bytes);
}

bool strip_media(model::Entry& entry) {
  for (const model::Media& media : entry.media) entry.text += fmt::format("\n[{} cannot be shown.]", media.name);
  return !std::exchange(entry.media, {}).empty();
}

}  // namespace

std::string as_prose(std::span<const model::Entry> entries) {
  constexpr std::size_t tool_bytes = 2000;
  std::string prose;
  for (const model::Entry& entry : entries) {
    if (entry.role == Role::tool) {
      prose +=
          fmt::format("{}: {}\n\n", entry.is_error ? "TOOL ERROR" : "TOOL RESULT", abridge(entry.text, tool_bytes));
    } else if (!entry.text.empty()) {
      prose += fmt::format("{}: {}\n\n", entry.role == Role::user ? "TO THE AGENT" : "AGENT", entry.text);
    }
    for (const model::ToolCall& call : entry.calls) {
      prose += fmt::format("AGENT CALLS {}: {}\n\n", call.name, abridge(call.arguments, tool_bytes));
    }
  }
  return prose;
}

Context::Context(store::Database& db, Session& session)
    : db_(db), session_(session), length_(session.id == 0 ? 0 : transcript_length(db, session.id)) {}

void Context::load() {
  if (!session_.summary.empty()) {
    entries_.push_back(summary_entry(session_.summary));
    positions_.push_back(not_stored);
  }
  if (session_.context_from == length_) return;
  std::vector<Line> lines = read_transcript(db_, session_.id, session_.context_from);
  entries_.reserve(lines.size() + usual_growth);
  positions_.reserve(lines.size() + usual_growth);
  for (Line& line : lines) show(std::move(line));
}

std::span<const model::Entry> Context::recent() const {
  return entries().subspan(session_.summary.empty() || entries_.empty() ? 0 : 1);
}

void Context::show(Line&& line) {
  model::Entry& entry = line.entry;
  if (entry.role == Role::tool) {
    const auto call = std::ranges::find(open_calls_, entry.call_id, &model::ToolCall::id);
    if (call == open_calls_.end()) return;
    open_calls_.erase(call);
  } else if (!open_calls_.empty() || !entry.calls.empty()) {
    for (const model::ToolCall& call : std::exchange(open_calls_, entry.calls)) {
      entries_.push_back(
          {.role = Role::tool,
           .text = "The turn ended before this call had a result. It may have run in part, or not at all.",
           .call_id = call.id,
           .is_error = true});
      positions_.push_back(not_stored);
    }
  }
  if (line.position < session_.replay_from) entry.replay.clear();
  if (line.position < session_.media_from) strip_media(entry);
  if (line.shown_bytes) entry.text = cut_text(entry.text, *line.shown_bytes);
  entries_.push_back(std::move(entry));
  positions_.push_back(line.position);
}

void Context::append(model::Entry entry, Time at) {
  Line line{.position = length_, .at = at, .entry = std::move(entry)};
  unsaved_[line.position] = line;
  append_saved(std::move(line));
}

void Context::append_saved(Line line) {
  length_ = line.position + 1;
  show(std::move(line));
}

void Context::restart() {
  entries_.clear();
  positions_.clear();
  open_calls_.clear();
  session_.context_from = length_;
  session_.context_tokens = 0;
  session_.summary.clear();
  session_.shelved.reset();
}

void Context::shelve() {
  SavedContext kept = session_.shelved.value_or(SavedContext{session_.context_from, session_.summary});
  restart();
  session_.shelved = std::move(kept);
}

void Context::unshelve() {
  if (!session_.shelved) return;
  SavedContext history = history_of(db_, session_);
  restart();
  session_.context_from = history.from;
  session_.summary = std::move(history.summary);
  // What was thought meanwhile is signed together with a shorter conversation.
  drop_replay();
}

void Context::summarise(std::size_t count, std::string summary) {
  const auto gone = static_cast<std::ptrdiff_t>(entries_.size() - recent().size() + count);
  entries_.erase(entries_.begin(), entries_.begin() + gone);
  positions_.erase(positions_.begin(), positions_.begin() + gone);
  session_.context_from = positions_.empty() ? length_ : positions_.front();
  session_.context_tokens = 0;
  session_.summary = std::move(summary);
  entries_.insert(entries_.begin(), summary_entry(session_.summary));
  positions_.insert(positions_.begin(), not_stored);
  // Thinking is signed together with everything that came before it.
  drop_replay();
}

bool Context::drop_replay() {
  bool changed = false;
  for (model::Entry& entry : entries_) changed |= !std::exchange(entry.replay, {}).empty();
  session_.replay_from = length_;
  return changed;
}

bool Context::drop_media() {
  bool changed = false;
  for (model::Entry& entry : entries_) changed |= strip_media(entry);
  session_.media_from = length_;
  if (changed) drop_replay();
  return changed;
}

void Context::cut(std::size_t index, std::size_t bytes) {
  const std::int64_t position = positions_[index];
  if (!unsaved_.contains(position)) unsaved_[position] = read_transcript(db_, session_.id, position, 1).at(0);
  Line& line = unsaved_[position];
  line.shown_bytes = bytes;
  entries_[index].text = cut_text(line.entry.text, bytes);
  session_.context_tokens = 0;
}

void Context::trim_old_results() {
  std::vector<std::size_t> old;
  std::size_t newer_bytes = 0;
  std::size_t saving = 0;
  int replies = 0;
  for (std::size_t index = entries_.size(); index-- > 0;) {
    const model::Entry& entry = entries_[index];
    if (entry.role == Role::assistant) ++replies;
    if (entry.role != Role::tool || positions_[index] == not_stored) continue;
    newer_bytes += entry.text.size();
    if (replies < replies_kept_whole || newer_bytes <= bytes_kept_whole || entry.text.size() < 2 * trimmed_bytes)
      continue;
    old.push_back(index);
    saving += entry.text.size() - trimmed_bytes;
  }
  if (saving < least_worth_trimming) return;
  for (const std::size_t index : old) cut(index, trimmed_bytes);
  drop_replay();
}

bool Context::shorten() {
  std::size_t longest = 0;
  for (const model::Entry& entry : recent()) longest = std::max(longest, entry.text.size());
  if (longest < shortest_cut * 2) return false;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    if (positions_[index] != not_stored && entries_[index].text.size() > longest / 2) cut(index, longest / 2);
  }
  drop_replay();
  return true;
}

bool Context::withhold_unanswered(std::int64_t position) {
  bool changed = false;
  for (std::size_t index = entries_.size(); index-- > 0 && entries_[index].role != Role::assistant;) {
    if (positions_[index] == not_stored || positions_[index] >= position) continue;
    cut(index, 0);
    changed = true;
  }
  return changed;
}

void Context::save(store::Transaction& tx) const {
  for (const auto& [position, line] : unsaved_) save_line(tx, session_.id, line);
}

}  // namespace crewd::agent
