#include "tool_runner.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/phrases/turns.hpp"

#include "kits.hpp"

namespace crewd::agent {

ToolRunner::ToolRunner(const Toolbox& toolbox, const Turn& turn, Journal& journal, Tools offered)
    : toolbox_(toolbox),
      turn_(turn),
      journal_(journal),
      tools_(std::move(offered)),
      wakes_seen_(turn.wakes.size()),
      doubtful_(turn.first().taken ? journal.context().length() : -1) {}

Task<bool> ToolRunner::run_open_calls() {
  // Whoever has joined the turn may be allowed fewer tools.
  if (std::exchange(wakes_seen_, turn_.wakes.size()) != turn_.wakes.size()) tools_ = co_await toolbox_.for_turn(turn_);
  while (!journal_.context().open_calls().empty()) {
    if (co_await run_next(journal_.context().length() == doubtful_)) co_return true;
  }
  co_return false;
}

Task<bool> ToolRunner::run_next(bool in_doubt) {
  const Context& context = journal_.context();
  const model::ToolCall wanted = unwrapped(context.open_calls().front());
  const auto found = std::ranges::find_if(tools_, [&](const auto& tool) { return tool->answers_to(wanted.name); });
  Tool* tool = found == tools_.end() ? nullptr : found->get();
  const Json arguments = trim(wanted.arguments).empty() ? Json::object() : parse_json_or_null(wanted.arguments);
  const Call call{turn_, arguments, fmt::format("{}:{}", turn_.key(), context.length())};

  ToolResult result;
  bool counts = false;
  if (in_doubt && tool != nullptr && !tool->repeatable(arguments)) {
    result = ToolResult::error(
        "The outcome of this call is unknown: it was interrupted, by a restart or a new message, and may have run "
        "wholly, in part or not at all. It was not run again. Check its effects before you repeat it.");
  } else if (!in_doubt &&
             (journal_.is_in_the_way() ||
              std::ranges::count(journal_.new_messages(), queue::Origin::person, &queue::Item::origin) > 0)) {
    result = ToolResult::error("Not run, because a new message arrived first. Call it again if it is still wanted.");
  } else {
    result = co_await attempt(tool, wanted.name, call);
    counts = tool == nullptr || !tool->polls(arguments);
  }
  if (co_await journal_.save_result(wanted, std::move(result))) co_return true;
  if (!counts || !repeats_.add(wanted, context.entries().back().text)) co_return false;
  co_await journal_.give_up(phrases::repeated_call(excerpt(wanted.name, 64), Repeats::limit));
  co_return true;
}

Task<ToolResult> ToolRunner::attempt(Tool* tool, const std::string& name, const Call& call) {
  if (name == search_tool) co_return search_tools(tools_, call.arguments);
  if (tool == nullptr) {
    std::vector<std::string> names;
    for (const auto& known : tools_) names.push_back(known->spec().name);
    co_return ToolResult::error(fmt::format(R"(You have no tool "{}".{} Your tools: {}.)", excerpt(name, 64),
                                            did_you_mean(name, names),
                                            names.empty() ? "none" : excerpt(join(names, ", "), 1000)));
  }
  if (!call.arguments.is_object()) {
    co_return ToolResult::error("The arguments are not a valid JSON object. Its schema: " + tool->spec().parameters);
  }
  try {
    co_return co_await tool->run(call);
  } catch (const std::exception& exception) {
    if (is_cancellation(exception)) throw;
    log::error("the tool {} failed: {}", name, exception.what());
    co_return ToolResult::error(fmt::format("The tool failed: {}", exception.what()));
  }
}

}  // namespace crewd::agent
