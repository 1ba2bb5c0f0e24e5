// What the model is told of a command.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "crewd/agent/tool.hpp"

#include "jobs.hpp"

namespace crewd::workbench {

/// What `use` makes of the output so far, with known secrets masked. It runs on a worker thread, so that only a few
/// outputs are ever in memory at once.
Task<Result<std::string>> with_output(const CommandJob& job, std::function<Result<std::string>(std::string_view)> use);
/// "running", "exit code 1", "killed: it was stopped"
[[nodiscard]] std::string state_of(const CommandJob& job);

/// The output that has not been shown yet, and how the job stands. What is cut from long output is kept in a file.
Task<agent::ToolResult> report_news(const agent::Turn& turn, CommandJobs& jobs, CommandJob& job);

}  // namespace crewd::workbench
