// Shell: finds a command its workbench, and the environment that it is due. Nothing is probed or created before the
// first command. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crewd/agent/tool.hpp"
#include "crewd/workbench/sandbox.hpp"

#include "benches.hpp"

namespace crewd::workbench {

struct ShellCommand {
  std::string text;
  fs::path directory;
  Environment variables;  ///< The call's own, and a skill's that are no secret.
  bool on_host = false;
  bool network = false;              ///< All of the machine's, and not only the proxy.
  std::vector<std::string> secrets;  ///< The variables whose real values it is given.

  /// Others must not share what it is given, so it has a workbench to itself.
  [[nodiscard]] bool apart() const { return on_host || network; }
};

struct ReadyCommand {
  std::shared_ptr<Bench> bench;
  RunRequest request;
};

/// One call of `exec`.
struct CommandScope {
  const agent::Call& call;
  const permissions::Boundary& boundary;
  NetworkAccess access;
};

class Shell {
 public:
  /// `worker` is the crewd program; empty for the one that is running.
  Shell(Clock& clock, std::unique_ptr<Sandbox> sandbox, Benches& benches, Egress& egress, fs::path worker)
      : clock_(clock), sandbox_(std::move(sandbox)), benches_(benches), egress_(egress), worker_(std::move(worker)) {}

  /// Why no sandbox can start, and the repair; empty when one can.
  Task<std::string> sandbox_trouble(std::shared_ptr<const config::Snapshot> config);
  /// The same, but where the session's workbench starts, that is proof enough.
  Task<std::string> sandbox_trouble(const CommandScope& scope);
  /// A command in the sandbox needs sandbox_trouble() to have found none.
  Task<Result<ReadyCommand>> prepare(const CommandScope& scope, const ShellCommand& command);
  /// The output of a short command of our own. It fails if that is slow, too long, or ends with a code above 1.
  Task<Result<std::string>> capture(const CommandScope& scope, ShellCommand command);

 private:
  Task<Result<>> prepare_scratch(const CommandScope& scope);
  Task<Result<std::shared_ptr<Bench>>> open_sandbox(const CommandScope& scope, bool network, Environment& environment);
  [[nodiscard]] Result<Bench::Plan> plan_sandbox(const CommandScope& scope, const SandboxLayout& layout,
                                                 bool network) const;
  /// The same for equal settings, through any number of reloads.
  [[nodiscard]] std::size_t number_of(const config::Backend& backend);
  /// Runs the user's `setupCommand`, once in each workbench, with the variables of its first command.
  Task<Result<>> set_up(Bench& bench, RunRequest request);
  [[nodiscard]] fs::path worker() const;

  Clock& clock_;
  std::unique_ptr<Sandbox> sandbox_;
  Benches& benches_;
  Egress& egress_;
  fs::path worker_;
  std::vector<config::Backend> backends_;
  std::string trouble_;
  std::optional<Duration> probed_at_;
  std::optional<std::string> git_identity_;
  /// By agent: what its settings files were made from.
  struct Prepared {
    std::size_t settings = 0;
    bool certificates = false;
  };
  std::map<fs::path, Prepared> prepared_;
  bool preparing_ = false;
  Signal prepared_one_;
};

}  // namespace crewd::workbench
