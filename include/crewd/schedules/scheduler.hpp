// Scheduler: wakes agents for cron jobs and heartbeats. A slot is a timer row, and becomes an inbox row and a record in
// the transaction that deletes it, so it runs at most once. Use from the event loop only.
#pragma once

#include <memory>
#include <string>

#include "crewd/agent/role_files.hpp"
#include "crewd/agent/tool.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/schedules/destination.hpp"
#include "crewd/schedules/jobs.hpp"
#include "crewd/work/audience.hpp"
#include "crewd/work/work.hpp"

namespace crewd::schedules {

[[nodiscard]] inline bool is_job(const queue::Wake& wake) {
  return wake.kind == queue::WakeKind::cron || wake.kind == queue::WakeKind::heartbeat;
}

/// Who changes a job. An agent reaches only its own; the owner, for whom all is empty, reaches any.
struct JobAuthor {
  std::string agent;
  std::string session;
  chat::Address thread;  ///< Where a new job posts unless it says otherwise.
  /// The tool limits behind it hold in every run of a job whose words the author writes.
  work::Id work = 0;
  std::string zone;                ///< For a schedule that names none; empty for the host's.
  const Paired* paired = nullptr;  ///< For destination_of().
};

/// The owner may also give its name, or the start of its id.
/// Fails for a job that is out of the author's reach as for one that does not exist.
[[nodiscard]] Result<CronJob> job_for(store::Database& db, const JobAuthor& author, std::string_view id);

/// Empty for an agent whose heartbeat is off.
[[nodiscard]] std::optional<Time> next_heartbeat(store::Database& db, std::string_view agent);

class Scheduler final : public agent::TurnObserver {
 public:
  Scheduler(Clock& clock, store::Writer& writer, const config::Live& config, queue::Inbox& inbox, queue::Outbox& outbox,
            queue::Timers& timers, agent::LinkCheck links = {}, work::Audiences* audiences = nullptr);

  /// Brings heartbeats in line with the config, pauses the jobs that have lost their agent, owner or channel, and plans
  /// anew what a fast clock has put off: at a start, after each reload, and when the clock is set back.
  Task<> follow_config();

  /// The author of what is asked from the command line or the console.
  [[nodiscard]] JobAuthor owner() const;
  /// `written` is a job in OpenClaw's JSON form; for update(), the part of it to change.
  Result<CronJob> add(store::Transaction& tx, const JobAuthor& author, const Json& written);
  /// As the owner's add(), under an id that another gateway gave it, and in the host's zone unless it names one. It
  /// replaces a job of that id, and may post to whomever the account answers.
  Result<CronJob> adopt(store::Transaction& tx, std::string_view id, const Json& written, const Paired& paired);
  Result<CronJob> update(store::Transaction& tx, const JobAuthor& author, std::string_view id, const Json& written);
  Result<CronJob> remove(store::Transaction& tx, const JobAuthor& author, std::string_view id);
  /// A run outside the schedule.
  Result<JobRun> run_now(store::Transaction& tx, const JobAuthor& author, std::string_view id, int hops = 0);

  agent::Outcome review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome outcome) override;
  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override;

 private:
  Result<CronJob> add_as(store::Transaction& tx, const JobAuthor& author, std::string_view id, const Json& written);
  void fire(store::Transaction& tx, const queue::Timer& timer);
  JobRun start(store::Transaction& tx, const CronJob& job, JobRun run, int hops);
  [[nodiscard]] Result<queue::Wake> wake_for(const CronJob& job, Time now) const;
  /// Saves the job, with its timer set for the first slot after `after`.
  void plan(store::Transaction& tx, CronJob& job, Time after);
  /// Says so in `thread`, which is empty for the agent's channel. Without one, an owner is told in a DM.
  void pause(store::Transaction& tx, CronJob& job, std::optional<chat::Address> thread, std::string_view why);
  /// False when the job can still run.
  bool pause_if_lapsed(store::Transaction& tx, CronJob& job);
  [[nodiscard]] bool has_lost_admins(store::Transaction& tx, const CronJob& job);
  void settled(store::Transaction& tx, const queue::OutboxRow& post);

  Clock& clock_;
  store::Writer& writer_;
  const config::Live& config_;
  queue::Inbox& inbox_;
  queue::Outbox& outbox_;
  queue::Timers& timers_;
  agent::LinkCheck links_;      ///< For HEARTBEAT.md.
  work::Audiences* audiences_;  ///< Without them, the platform is not asked about admins and channels.
  Time started_at_;
};

/// In brief, as the answer to a change.
/// Times are in the reader's zone, or with no reader in UTC. `nextRun` is for programs, and always in UTC.
[[nodiscard]] Json write_json(const CronJob& job, const JobAuthor* reader = nullptr);
[[nodiscard]] Json write_json(const JobRun& run, const JobAuthor* reader = nullptr);

/// The `cron` tool.
[[nodiscard]] agent::StoreTool make_cron_tool(store::Database& db, Scheduler& scheduler, work::Audiences& audiences);

}  // namespace crewd::schedules
