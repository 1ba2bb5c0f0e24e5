#include "steps.hpp"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

namespace crewd::web {
namespace {

constexpr int transcript_lines_read = 200;
constexpr std::size_t step_bytes = 2000;

std::string step_text(const std::string& text) { return abridge(mask_secrets(text), step_bytes); }

/// A call's result is among the tool lines that follow it directly: some models reuse their ids.
Json step_json(const model::ToolCall& call, std::span<const agent::Line> following) {
  Json step{{"tool", call.name}, {"arguments", step_text(call.arguments)}, {"result", nullptr}, {"failed", false}};
  for (const agent::Line& line : following) {
    if (line.entry.role != model::Role::tool) break;
    if (line.entry.call_id != call.id) continue;
    step["result"] = step_text(line.entry.text);
    step["failed"] = line.entry.is_error;
  }
  return step;
}

}  // namespace

Json tool_steps(store::Database& db, std::span<const agent::Session> sessions,
                std::span<const chat::HistoryRow> messages) {
  std::multimap<Time, Json> by_time;
  for (const agent::Session& session : sessions) {
    const std::int64_t from = agent::transcript_length(db, session.id) - transcript_lines_read;
    const std::vector<agent::Line> lines = agent::read_transcript(db, session.id, from);
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      const auto said =
          std::find_if(messages.rbegin(), messages.rend(), [&](const auto& one) { return one.at <= line->at; });
      if (said == messages.rend()) continue;
      for (const model::ToolCall& call : line->entry.calls) {
        Json step = step_json(call, {line + 1, lines.end()});
        step["id"] = fmt::format("{}:{}:{}", session.id, line->position, call.id);
        step["after"] = said->sequence;
        by_time.emplace(line->at, std::move(step));
      }
    }
  }
  Json steps = Json::array();
  for (auto& [at, step] : by_time) steps.push_back(std::move(step));
  return steps;
}

}  // namespace crewd::web
