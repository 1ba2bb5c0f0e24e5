#include "cgroup.hpp"

#include <fstream>

#include <unistd.h>

#include "crewd/base/log.hpp"

namespace crewd::workbench {
namespace {

/// Our unit sets it, beside `Delegate=`. Systemd forbids dividing a cgroup that it has not delegated.
constexpr const char* delegation_variable = "CREWD_CGROUP_DELEGATED";

bool set_control(const fs::path& file, const auto& value) {
  return static_cast<bool>(std::ofstream(file) << value << std::flush);
}

fs::path set_up_cgroup() {
  std::ifstream own("/proc/self/cgroup");
  std::string line;
  while (std::getline(own, line) && !line.starts_with("0::/")) {
  }
  const Result<fs::path> commands =
      line.starts_with("0::/") ? divide_cgroup("/sys/fs/cgroup" + line.substr(3)) : fail("it is not version 2");
  if (!commands)
    log::warn("Commands are limited by polling alone, since the cgroup cannot be used: {}", commands.error().message);
  return commands.value_or("");
}

}  // namespace

std::int64_t machine_memory_mb() { return (std::int64_t{::sysconf(_SC_PHYS_PAGES)} * ::sysconf(_SC_PAGESIZE)) >> 20; }

Result<fs::path> divide_cgroup(const fs::path& service) {
  fs::path commands = service / "commands";
  for (const fs::path& child : {service / "gateway", commands}) {
    if (const Result<> made = make_private_folder(child); !made) return std::unexpected(made.error());
  }
  // A cgroup that hands controllers down may hold no process itself.
  std::ifstream processes(service / "cgroup.procs");
  for (std::string pid; processes >> pid;) set_control(service / "gateway/cgroup.procs", pid);
  if (!set_control(service / "cgroup.subtree_control", "+memory +pids"))
    return system_failure(service / "cgroup.subtree_control");
  if (!set_control(commands / "memory.max", (machine_memory_mb() << 20) / 4 * 3))
    return system_failure(commands / "memory.max");
  // The service's own limit counts the gateway's threads too.
  if (std::int64_t tasks = 0; std::ifstream(service / "pids.max") >> tasks)
    set_control(commands / "pids.max", tasks / 4 * 3);
  return commands;
}

std::vector<std::string> within_cgroup(std::vector<std::string> command, const Environment& gateway) {
  static const fs::path commands = gateway.contains(delegation_variable) ? set_up_cgroup() : fs::path();
  if (!commands.empty())
    command.insert(command.begin(), {"/bin/sh", "-c", R"(echo $$ >"$0/cgroup.procs"; exec "$@")", commands});
  return command;
}

}  // namespace crewd::workbench
