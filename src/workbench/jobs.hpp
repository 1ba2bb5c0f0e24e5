// Running commands. A command is a job from its start; one that outlasts its call stays listed, for `process`, and is
// a row, so that its agent hears of its end even after a restart. Use from the event loop only.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "job_rows.hpp"
#include "output.hpp"
#include "shell.hpp"

namespace crewd::workbench {

struct CommandJob : JobRow {
  std::string command;
  bool sandboxed = true;
  bool apart = false;
  bool takes_input = false;
  bool terminal = false;
  /// Whether its agent is woken if it ends in the background and its end has not been shown.
  bool wakes = false;
  std::optional<Duration> timeout;
  std::filesystem::path output_folder;
  /// The keys of skills that it names, which no host takes yet.
  std::vector<std::string> unbound_keys;
  /// What an owner has approved for it.
  Effects allowed;

  std::shared_ptr<Bench> bench;
  std::unique_ptr<Channel> channel;
  CommandOutput output;
  std::size_t shown = 0;  ///< How much of the masked output the model has had.
  std::optional<int> code;
  std::string killed_because;
  bool outcome_unknown = false;  ///< `killed_because` then says why.
  bool in_background = false;
  bool stored = false;
  bool end_shown = false;
  bool attended = false;  ///< A call is waiting on it.
  /// The request that the proxy is holding back, and whether its card has been posted.
  std::optional<WireStep> held;
  bool asked = false;
  bool was_held = false;
  Signal changed;

  void kill(std::string because);
  /// Lets the held request go.
  void release();
};

class CommandJobs {
 public:
  static constexpr std::size_t largest_output = std::size_t{16} << 20;

  CommandJobs(Scope& scope, Clock& clock, store::Writer& writer, queue::Inbox& inbox)
      : scope_(scope), clock_(clock), writer_(writer), inbox_(inbox) {}

  /// Fails when too many are running.
  [[nodiscard]] Result<> has_room(std::string_view session) const;
  void start(const std::shared_ptr<CommandJob>& job, ReadyCommand ready);
  /// Returns when the job has ended or is held, or the time is up.
  Task<> wait(CommandJob& job, Duration limit);
  Task<> send_to_background(CommandJob& job);
  /// Kills the job if it still runs.
  void forget(CommandJob& job);

  /// Its background jobs, oldest first.
  [[nodiscard]] std::vector<std::shared_ptr<CommandJob>> of_session(std::string_view session) const;
  void stop_session(std::string_view session);
  /// Waits, for some seconds at most, until none of the agent's threads is waiting for a sandboxed command.
  Task<> let_foreground_end(std::string agent);
  /// The agent's sandboxes are about to be stopped, by its own call, so their ends are no news.
  void expect_stop(std::string_view agent);
  void note_refused(const CommandJob& job, std::vector<std::string> hosts);
  /// What the last result of this very command named as refused.
  [[nodiscard]] std::vector<std::string> hosts_refused(std::string_view session, std::string_view command) const;
  /// The session may take this step once, when it next tries.
  void permit(const std::string& session, WireStep step) { permits_[session] = std::move(step); }

  [[nodiscard]] Clock& clock() const { return clock_; }

 private:
  struct Refusal {
    std::string session;
    std::string command;
    std::vector<std::string> hosts;
  };

  Task<> supervise(std::shared_ptr<CommandJob> job);
  Task<> announce_end(CommandJob& job);
  Task<bool> hold(const Bench* bench, WireStep step);
  Task<> await_owner(CommandJob& job);

  Scope& scope_;
  Clock& clock_;
  store::Writer& writer_;
  queue::Inbox& inbox_;
  std::list<std::shared_ptr<CommandJob>> jobs_;
  std::map<std::string, WireStep, std::less<>> permits_;
  std::list<Refusal> refusals_;  ///< The latest first.
};

}  // namespace crewd::workbench
