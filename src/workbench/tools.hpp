// `exec` and `process`.
#pragma once

#include <memory>

#include "crewd/permissions/ladder.hpp"

#include "jobs.hpp"
#include "shell.hpp"

namespace crewd::workbench {

struct CommandMeans {
  Egress& egress;
  Benches& benches;
  Shell& shell;
  CommandJobs& jobs;
};

[[nodiscard]] std::shared_ptr<agent::Tool> make_exec_tool(permissions::Ladder& ladder, store::Database& db,
                                                          const CommandMeans& means);
[[nodiscard]] std::shared_ptr<agent::Tool> make_process_tool(permissions::Approvals& approvals, CommandJobs& jobs);

}  // namespace crewd::workbench
