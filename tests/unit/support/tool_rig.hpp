// Calling tools in a running crew.
#pragma once

#include <thread>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/permissions/ladder.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::test {

/// The builder's tools, called with no model.
struct ToolRig : CrewRig {
  ToolRig() {
    schemas.push_back(permissions::ladder_schema());
    wire = [this](Process& run) {
      ladder = &run.make<permissions::Ladder>(permissions::Ladder::Needs{run.config, run.writer, run.inbox, run.outbox,
                                                                         run.tree, run.audiences, run.timers,
                                                                         run.commands, run.runner, run.tools});
      if (add_tools) add_tools(run);
    };
  }

  Task<std::string> calling(std::string name, Json arguments) {
    agent::Turn turn{gateway->config.get(), {.key = "agent:builder:main", .agent = "builder", .at_home = true}};
    turn.wakes.push_back({{.key = random_id(), .reply_to = {"default", build_channel}, .sender = owner}});
    const agent::Tools tools = co_await gateway->tools.for_turn(turn);
    const auto tool = std::ranges::find_if(tools, [&](const auto& one) { return one->answers_to(name); });
    if (tool == tools.end()) co_return "no such tool";
    const agent::Call call{turn, arguments, random_id()};
    agent::ToolResult result = co_await (*tool)->run(call);
    if (const auto commit = result.commit)
      co_await gateway->writer.commit([&](store::Transaction& tx) { result = commit(tx); });
    co_return result.text;
  }

  /// Waits for processes and worker threads, while simulated time stands still.
  template <class Condition>
  void settle(Condition reached) {
    const auto deadline = std::chrono::steady_clock::now() + 2min;
    for (loop.advance(); !reached(); loop.advance()) {
      if (std::chrono::steady_clock::now() > deadline) FAIL("it never happened");
      std::this_thread::sleep_for(1ms);
    }
  }

  /// What the task gives, which must take it this long.
  std::string after(Duration wait, Task<std::string> task) {
    outcome.reset();
    gateway->scope.spawn("call", store_in(outcome, std::move(task)));
    if (wait > 0ms) {
      loop.advance(wait - 1ms);
      CHECK(outcome.value_or("(waiting)") == "(waiting)");
      loop.advance(1ms);
    }
    settle([&] { return outcome.has_value(); });
    return outcome.value_or("");
  }

  std::string told(std::string name, Json arguments, Duration wait = {}) {
    return after(wait, calling(std::move(name), std::move(arguments)));
  }

  std::function<void(Process&)> add_tools;
  permissions::Ladder* ladder = nullptr;
  std::optional<std::string> outcome;
};

}  // namespace crewd::test
