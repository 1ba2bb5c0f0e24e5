// The worker: crewd itself, inside a workbench. It runs the gateway's commands and carries their connections out.
#pragma once

namespace crewd::workbench {

/// The argument that makes the program a worker.
inline constexpr const char* worker_argument = "--workbench-worker";

/// Serves the gateway on standard input and output. When they close it ends all that it started, and exits.
[[noreturn]] void run_worker();

}  // namespace crewd::workbench
