// Running commands. A command is a job from its start; one that outlasts its call stays listed, for `process`.
// Use from the event loop only.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crewd/base/process.hpp"
#include "crewd/queue/inbox.hpp"

#include "output.hpp"

namespace crewd::workbench {

struct CommandJob {
  std::string id;
  std::string agent;
  std::string session;
  std::string command;
  bool sandboxed = true;
  bool network = false;
  bool takes_input = false;
  std::optional<Duration> timeout;
  std::filesystem::path output_folder;
  /// Added if the job ends in the background and its end has not been shown.
  std::optional<queue::Wake> wake;

  std::unique_ptr<Process> process;
  CommandOutput output;
  std::size_t shown = 0;  ///< How much of the masked output the model has had.
  std::optional<int> code;
  std::string killed_because;
  bool in_background = false;
  bool end_shown = false;
  Signal changed;

  void kill(std::string because);
};

class CommandJobs {
 public:
  static constexpr std::size_t largest_output = std::size_t{16} << 20;

  CommandJobs(Scope& scope, Clock& clock, store::Writer& writer, queue::Inbox& inbox)
      : scope_(scope), clock_(clock), writer_(writer), inbox_(inbox) {}

  Result<> start(const std::shared_ptr<CommandJob>& job, const Launch& launch);
  /// Returns when the job has ended, or the time is up.
  Task<> wait(CommandJob& job, Duration limit);
  /// Kills the job if it still runs.
  void forget(CommandJob& job);

  /// Its background jobs, oldest first.
  [[nodiscard]] std::vector<std::shared_ptr<CommandJob>> of_session(std::string_view session) const;
  [[nodiscard]] bool any_running(std::string_view agent) const;
  void stop_session(std::string_view session);
  /// Ends an agent's sandboxed background jobs, so that none can change what an approved command is about to run.
  Task<> stop_agent(std::string agent);

  [[nodiscard]] Clock& clock() const { return clock_; }

 private:
  Task<> supervise(std::shared_ptr<CommandJob> job);
  Task<> announce_end(CommandJob& job);

  Scope& scope_;
  Clock& clock_;
  store::Writer& writer_;
  queue::Inbox& inbox_;
  std::list<std::shared_ptr<CommandJob>> jobs_;
};

}  // namespace crewd::workbench
