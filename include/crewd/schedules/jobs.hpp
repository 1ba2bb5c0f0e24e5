// Scheduled jobs and their runs, as stored. A heartbeat is a job that the config owns. These are free functions over
// the database, so that listings can call them while the daemon is stopped.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/enum_names.hpp"
#include "crewd/chat/message.hpp"
#include "crewd/schedules/schedule.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::schedules {

store::Schema jobs_schema();

/// Stored as numbers. The daemon pauses a job; a person or an agent disables one; `done` has no slot left.
enum class JobState { active = 0, disabled = 1, paused = 2, done = 3 };
BOOST_DESCRIBE_ENUM(JobState, active, disabled, paused, done)
using crewd::name;

struct CronJob {
  std::string id;
  std::string name;
  std::string agent;
  bool heartbeat = false;  ///< What it says, and where, is read from the config at each beat.
  Schedule schedule;
  std::string message;
  std::string session;  ///< Empty for a fresh context at each run.
  chat::Address to;     ///< Empty when nothing is posted.
  std::string model;
  std::optional<Duration> timeout;
  bool delete_after_run = true;  ///< Once its last slot has run well.

  JobState state = JobState::active;
  std::string note;  ///< Why it is paused.
  std::optional<Time> next_at;
  int refusals = 0;  ///< Runs in a row that the model's provider refused.
  /// Of all its runs. The cost is that of the calls whose prices were known.
  std::int64_t tokens = 0;
  std::optional<double> cost;
  Time updated_at;
  /// It was resumed from the command line or the console after those who asked for it had ceased to be owners.
  bool taken_over = false;
  /// The only tools that its runs may use, with spaces between; unset for all of its agent's.
  std::optional<std::string> tools;
};

/// Stored as numbers. A missed slot passed while the daemon could not run it; a skipped one had no reason to run.
enum class RunStatus {
  running = 0,
  ok = 1,
  failed = 2,
  timed_out = 3,
  stopped = 4,
  waiting = 5,
  missed = 6,
  skipped = 7
};
BOOST_DESCRIBE_ENUM(RunStatus, running, ok, failed, timed_out, stopped, waiting, missed, skipped)

/// Stored as numbers. `none`: the job posts nowhere, or did not run. `silent`: the agent had nothing to say.
enum class RunDelivery { none = 0, silent = 1, pending = 2, delivered = 3, failed = 4 };
BOOST_DESCRIBE_ENUM(RunDelivery, none, silent, pending, delivered, failed)

struct JobRun {
  std::string key;  ///< Also its wake's.
  std::string job;
  Time slot;
  RunStatus status = RunStatus::running;
  std::string note;  ///< Why it did not run or succeed.
  RunDelivery delivery = RunDelivery::none;
  std::string delivery_error;
  std::optional<Time> finished_at;
  std::int64_t tokens = 0;
  std::optional<double> cost;
};

[[nodiscard]] std::optional<CronJob> find_job(store::Database& db, std::string_view id);
/// Latest first. An empty `agent` matches any.
[[nodiscard]] std::vector<CronJob> list_jobs(store::Database& db, std::string_view agent);
/// Latest first. An empty `job` matches any.
[[nodiscard]] std::vector<JobRun> list_runs(store::Database& db, std::string_view job, int limit);

}  // namespace crewd::schedules
