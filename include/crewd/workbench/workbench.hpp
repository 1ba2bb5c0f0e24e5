// Where commands run: the `exec` and `process` tools, and their sandbox. Use from the event loop only.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "crewd/agent/runner.hpp"
#include "crewd/permissions/ladder.hpp"

namespace crewd::workbench {

class Workbench {
 public:
  /// Registers its tools. Commands end when their work is stopped or cancelled.
  Workbench(Scope& scope, const config::Live& config, agent::Workshop& workshop, agent::Runner& runner,
            permissions::Ladder& ladder);
  ~Workbench();
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;

  /// Whether a command of this agent's is still running in the background.
  [[nodiscard]] bool runs_commands(std::string_view agent) const;
  /// Why no sandbox can start, and the repair; empty when one can.
  Task<std::string> sandbox_trouble();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crewd::workbench
