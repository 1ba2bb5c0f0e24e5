// How a discussion is tied to the rest of its orchestrator's work: who limits its rounds, and what its close leaves.
#pragma once

#include "crewd/agent/turn.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/forms/discussions.hpp"

namespace crewd::crew {

/// What the person has just asked for, else what the orchestrator has `stated`, else what its role files say.
[[nodiscard]] int round_limit(const agent::Turn& turn, std::optional<int> stated);

/// Stores the close as the closeout of the turn's task. Where the discussion is only one step of that task, it is a
/// checkpoint. The close itself is what the thread sees.
void record_close(store::Transaction& tx, Tasks& tasks, const agent::Turn& turn, const Discussion& discussion,
                  const forms::Close& close);

}  // namespace crewd::crew
