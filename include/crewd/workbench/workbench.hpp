// Where commands run: the `exec` and `process` tools, and their sandbox. Use from the event loop only.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "crewd/agent/runner.hpp"
#include "crewd/permissions/ladder.hpp"

namespace crewd::workbench {

class BrowserHost;

[[nodiscard]] store::Schema schema();

/// Whether a standing rule with this text would cover anything.
[[nodiscard]] bool can_be_rule(const std::string& text);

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
    fs::path worker;  ///< The crewd program, if that is not the one that is running.
  };

  /// Registers its tools. Commands end when their work is stopped or cancelled.
  explicit Workbench(const Needs& needs);
  ~Workbench();
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;

  /// Tells agents of the background commands that the last run of the gateway took with it.
  void start();
  /// The proxy never leads there.
  void set_gateway_port(std::uint16_t port);

  /// Whether any process of this agent's is running, one that a command has left behind included.
  [[nodiscard]] bool runs_commands(std::string_view agent) const;
  /// Why no sandbox can start, and the repair; empty when one can.
  Task<std::string> sandbox_trouble();
  [[nodiscard]] BrowserHost& browser_host();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crewd::workbench
