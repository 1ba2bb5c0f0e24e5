// Shell: turns a command into a program to start, in the sandbox or on the host, with the environment it is due.
// Nothing is probed or created before the first command. Use from the event loop only.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "crewd/base/async.hpp"
#include "crewd/workbench/sandbox.hpp"

namespace crewd::workbench {

struct ShellCommand {
  std::string text;
  fs::path directory;
  config::Environment variables;  ///< The call's own.
  bool on_host = false;
  bool network = false;
  std::vector<std::string> secrets;  ///< Names of the gateway's variables.
};

class Shell {
 public:
  Shell(Clock& clock, std::unique_ptr<Sandbox> sandbox) : clock_(clock), sandbox_(std::move(sandbox)) {}

  /// Why no sandbox can start, and the repair; empty when one can.
  Task<std::string> sandbox_trouble(std::shared_ptr<const config::Snapshot> config);
  /// A command in the sandbox needs sandbox_trouble() to have found none.
  Task<Result<Launch>> launch_for(const agent::Turn& turn, const permissions::Boundary& boundary,
                                  const ShellCommand& command);
  /// The output of a short command of our own. It fails if that is slow, too long, or ends with a code above 1.
  Task<Result<std::string>> capture(Launch launch);

 private:
  Task<Result<>> prepare_scratch(const agent::Turn& turn);

  Clock& clock_;
  std::unique_ptr<Sandbox> sandbox_;
  /// The back end's program, found among the system's folders alone, where no agent can put one.
  fs::path program_;
  std::string trouble_;
  std::optional<Duration> probed_at_;
  std::set<std::string> prepared_;
  bool preparing_ = false;
  Signal prepared_one_;
};

}  // namespace crewd::workbench
