// A call that waits on a job. When the proxy holds one of the job's requests back, this call posts the card. The job
// stays paused meanwhile, so an approval lets it go on from where it is, and nothing runs twice.
#pragma once

#include "crewd/permissions/approvals.hpp"

#include "jobs.hpp"

namespace crewd::workbench {

/// A job that is still running afterwards is in the background.
Task<agent::ToolResult> follow(const agent::Call& call, permissions::Approvals& approvals, CommandJobs& jobs,
                               CommandJob& job, Duration limit);

/// Whether these are the arguments of `exec` that such a card has stored.
[[nodiscard]] bool is_held_step(const Json& arguments);
Task<agent::ToolResult> take_held_step(const agent::Call& call, permissions::Approvals& approvals, CommandJobs& jobs);

}  // namespace crewd::workbench
