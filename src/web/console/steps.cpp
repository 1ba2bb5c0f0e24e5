#include "steps.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/held_calls.hpp"

namespace crewd::web {
namespace {

constexpr int transcript_lines_read = 200;
constexpr std::size_t step_bytes = 2000;
constexpr std::size_t whole_step_bytes = 20'000;
constexpr std::size_t remark_bytes = 20'000;

using Messages = std::span<const chat::HistoryRow>;

/// The position of the session's first line from that time on.
std::int64_t position_at(store::Database& db, std::int64_t session, Time time) {
  const auto positions = std::views::iota(std::int64_t{0}, agent::transcript_length(db, session));
  const auto is_earlier = [&](std::int64_t position) {
    const auto line = agent::read_transcript(db, session, position, 1);
    return !line.empty() && line.front().at < time;
  };
  return std::ranges::partition_point(positions, is_earlier) - positions.begin();
}

struct Ending {
  std::string_view state;
  std::string result;
};

Ending ending_of(store::Database& db, const Speaker& speaker, const model::Entry& result) {
  const auto held = permissions::held_call(db, speaker.session.key, result.text);
  if (!held) return {result.is_error ? "failed" : "done", result.text};
  const bool is_cut_off = held->state == permissions::HeldCall::State::running && !speaker.at_work;
  return {is_cut_off ? "stopped" : crewd::name(held->state), held->result};
}

/// A call's result is among the tool lines that follow it directly: some models reuse their ids.
Ending ending_of(store::Database& db, const Speaker& speaker, const model::ToolCall& call,
                 std::span<const agent::Line> following) {
  for (const agent::Line& line : following) {
    if (line.entry.role != model::Role::tool) return {"stopped"};
    if (line.entry.call_id == call.id) return ending_of(db, speaker, line.entry);
  }
  return {speaker.at_work ? "running" : "stopped"};
}

/// `lines` begin with the one that has the call.
Json step_json(store::Database& db, const Speaker& speaker, const model::ToolCall& call,
               std::span<const agent::Line> lines, std::size_t most_bytes) {
  const Ending ending = ending_of(db, speaker, call, lines.subspan(1));
  return {{"id", fmt::format("{}:{}:{}", speaker.session.id, lines.front().position, call.id)},
          {"agent", speaker.session.agent},
          {"remark", ""},
          {"tool", call.name},
          {"arguments", abridge(mask_secrets(call.arguments), most_bytes)},
          {"state", ending.state},
          {"result", abridge(mask_secrets(ending.result), most_bytes)}};
}

/// What the model wrote beside its calls, unless that became its reply.
std::string remark_in(const agent::Line& line, const agent::Session& session, Messages messages) {
  const std::string_view text = trim(line.entry.text);
  const auto reply = std::ranges::find_if(messages, [&](const chat::HistoryRow& row) {
    return row.session == session.key && row.at >= line.at && row.text.ends_with(text);
  });
  return reply != messages.end() ? "" : abridge(std::string(text), remark_bytes);
}

std::int64_t sequence_before(Messages messages, Time time) {
  const auto said = std::find_if(messages.rbegin(), messages.rend(), [&](const auto& one) { return one.at <= time; });
  return (said == messages.rend() ? messages.front() : *said).sequence;
}

}  // namespace

Json tool_steps(store::Database& db, std::span<const Speaker> speakers, Messages messages, Time end) {
  std::multimap<Time, Json> by_time;
  std::int64_t cut_after = 0;
  for (const Speaker& speaker : messages.empty() ? std::span<const Speaker>() : speakers) {
    const agent::Session& session = speaker.session;
    const std::int64_t first = position_at(db, session.id, messages.front().at);
    const std::int64_t from = std::max(first, position_at(db, session.id, end) - transcript_lines_read);
    // Results may have come after the end.
    const std::vector<agent::Line> lines = agent::read_transcript(db, session.id, from, 2 * transcript_lines_read);
    if (from > first + 1) cut_after = std::max(cut_after, sequence_before(messages, lines.front().at));
    for (auto line = lines.begin(); line != lines.end() && line->at < end; ++line) {
      for (const model::ToolCall& call : line->entry.calls) {
        Json step = step_json(db, speaker, call, {line, lines.end()}, step_bytes);
        step["after"] = sequence_before(messages, line->at);
        if (&call == line->entry.calls.data()) step["remark"] = remark_in(*line, session, messages);
        by_time.emplace(line->at, std::move(step));
      }
    }
  }
  Json steps = Json::array();
  for (auto& [at, step] : by_time) steps.push_back(std::move(step));
  return {{"steps", std::move(steps)}, {"stepsCutAfter", cut_after == 0 ? Json() : Json(cut_after)}};
}

Json turn_steps(store::Database& db, const Speaker& speaker, Time asked, Time start, Time end) {
  const std::int64_t session = speaker.session.id;
  const std::int64_t earliest = position_at(db, session, asked);
  const std::int64_t last = position_at(db, session, end == Time::max() ? end : end + 1ms);
  const std::int64_t from = std::clamp(last - 2 * transcript_lines_read, std::min(earliest, last), last);
  const auto lines = agent::read_transcript(db, session, from, static_cast<int>(last - from));
  // Lines from before the turn's own input are those of turns that it waited behind.
  auto line = std::ranges::find_if(lines, [&](const agent::Line& each) { return each.at >= start; });
  while (line != lines.begin() && (line == lines.end() || line->entry.role != model::Role::user)) --line;
  const bool is_cut = from > earliest && line == lines.begin();
  Json steps = Json::array();
  std::string last_words;
  for (; line != lines.end(); ++line) {
    if (line->entry.role != model::Role::assistant) continue;
    last_words = abridge(mask_secrets(std::string(trim(line->entry.text))), remark_bytes);
    for (const model::ToolCall& call : line->entry.calls) {
      steps.push_back(step_json(db, speaker, call, {line, lines.end()}, whole_step_bytes));
      steps.back()["remark"] = std::exchange(last_words, "");
    }
  }
  return {{"steps", std::move(steps)}, {"stepsCut", is_cut}, {"lastWords", last_words}};
}

}  // namespace crewd::web
