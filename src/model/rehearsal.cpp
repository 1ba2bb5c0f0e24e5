#include "rehearsal.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/embedded.hpp"
#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"

namespace crewd::model {

std::span<const EmbeddedFile> embedded_scripts();

namespace {

/// A step of config/rehearsal.json. The first whose `when` holds, and whose `calls` are all on offer, is played.
Script::Step parse_step(const Json& json) {
  const Json& when = member(json, "when");
  Script::Step step{.system_contains = lower(text_at(when, "system")),
                    .newest_contains = lower(text_at(when, "newest")),
                    .text = join(texts_at(json, "lines"), "\n")};
  if (when.contains("replies")) step.replies_so_far = integer_at(when, "replies");
  for (const Json& call : array_at(json, "calls")) {
    const Json& arguments = member(call, "arguments");
    step.calls.push_back({.name = text_at(call, "name"), .arguments = arguments.empty() ? "{}" : to_text(arguments)});
  }
  return step;
}

const Script::Step* choose_step(const Script& script, const Request& request) {
  const std::string system = lower(request.system);
  const std::string newest = request.entries.empty() ? "" : lower(request.entries.back().text);
  const std::int64_t replies = std::ranges::count(request.entries, Role::assistant, &Entry::role);
  const auto offered = [&](const ToolCall& call) {
    return std::ranges::find(request.tools, call.name, &ToolSpec::name) != request.tools.end();
  };
  const auto step = std::ranges::find_if(script.steps, [&](const Script::Step& candidate) {
    return system.contains(candidate.system_contains) && newest.contains(candidate.newest_contains) &&
           candidate.replies_so_far.value_or(replies) == replies && std::ranges::all_of(candidate.calls, offered);
  });
  return step == script.steps.end() ? nullptr : &*step;
}

}  // namespace

Script parse_script(std::string_view json) {
  const Json document = parse_json_or_null(json);
  Script script{.label = text_at(document, "label")};
  for (const Json& step : array_at(document, "steps")) script.steps.push_back(parse_step(step));
  return script;
}

const Script& built_in_script() {
  static const Script script = parse_script(embedded_scripts().front().content);
  return script;
}

Reply rehearse(const Script& script, const Request& request) {
  Entry entry{.role = Role::assistant, .text = script.label};
  if (const Script::Step* step = choose_step(script, request)) {
    entry.calls = step->calls;
    for (ToolCall& call : entry.calls) call.id = "call_" + random_id();
    entry.text = step->text.empty() ? "" : script.label + "\n\n" + step->text;
  }
  if (request.on_text && !entry.text.empty()) request.on_text(entry.text);
  return {.entry = std::move(entry), .cost = 0.0};
}

}  // namespace crewd::model
