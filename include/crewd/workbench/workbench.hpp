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
  struct Needs {
    Scope& scope;
    Clock& clock;
    const config::Live& config;
    store::Writer& writer;
    queue::Inbox& inbox;
    work::Tree& tree;
    agent::Runner& runner;
    agent::Toolbox& tools;
    permissions::Ladder& ladder;
  };

  /// Registers its tools. Commands end when their work is stopped or cancelled.
  explicit Workbench(const Needs& needs);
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
