// Where systemd has delegated the service's cgroup, the kernel holds all workbenches together to three quarters of the
// machine's memory, so that the gateway always has the rest.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "crewd/base/environment.hpp"
#include "crewd/base/files.hpp"

namespace crewd::workbench {

[[nodiscard]] std::int64_t machine_memory_mb();

/// Moves the processes of a cgroup (version 2) to a child, and makes another for commands. Returns that one.
[[nodiscard]] Result<fs::path> divide_cgroup(const fs::path& service);

/// The same command, started in the cgroup for commands if there is one. The first call sets that up.
[[nodiscard]] std::vector<std::string> within_cgroup(std::vector<std::string> command, const Environment& gateway);

}  // namespace crewd::workbench
