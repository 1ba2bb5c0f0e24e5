// The `task` tool: the steps of a task and of a discussion, for agents that would rather call than write a form.
#pragma once

#include "crewd/agent/tool.hpp"

#include "../discussion/moderator.hpp"
#include "overview.hpp"
#include "steps.hpp"

namespace crewd::crew {

[[nodiscard]] agent::StoreTool make_task_tool(Tasks& tasks, Steps& steps, Moderator& moderator, queue::Outbox& outbox,
                                              const Overview& overview);

}  // namespace crewd::crew
