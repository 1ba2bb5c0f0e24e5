#include "workbench/cgroup.hpp"

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::workbench {

TEST_CASE("a delegated cgroup is divided between the gateway and its commands") {
  // A plain folder stands in for the kernel's files.
  const test::Scratch service;
  service.write("cgroup.procs", "41\n");
  service.write("pids.max", "4000\n");
  CHECK(divide_cgroup(service.path()).value() == service.path() / "commands");
  const auto control = [&](const char* name) { return read_file(service.path() / name, 100).value(); };
  CHECK(control("gateway/cgroup.procs") == "41");
  CHECK(control("cgroup.subtree_control") == "+memory +pids");
  CHECK(control("commands/pids.max") == "3000");
  CHECK(std::stoll(control("commands/memory.max")) >> 20 == machine_memory_mb() * 3 / 4);
}

}  // namespace crewd::workbench
