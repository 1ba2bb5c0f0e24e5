// `exec` and `process`.
#pragma once

#include <memory>

#include "crewd/permissions/approvals.hpp"
#include "crewd/permissions/audit.hpp"

#include "jobs.hpp"
#include "shell.hpp"

namespace crewd::workbench {

[[nodiscard]] std::shared_ptr<agent::Tool> make_exec_tool(const permissions::Boundaries& boundaries,
                                                          permissions::Approvals& approvals,
                                                          const permissions::Audit& audit, store::Writer& writer,
                                                          Shell& shell, CommandJobs& jobs);
[[nodiscard]] std::shared_ptr<agent::Tool> make_process_tool(CommandJobs& jobs);

}  // namespace crewd::workbench
