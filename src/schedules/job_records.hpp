// The SQL of jobs and runs that only the scheduler needs.
#pragma once

#include "crewd/schedules/jobs.hpp"
#include "crewd/work/work.hpp"

namespace crewd::schedules {

/// The job's place in the tree of work, above its runs. It is made when it is first needed.
work::Id work_of(store::Transaction& tx, const CronJob& job);
[[nodiscard]] std::optional<work::Work> find_work_of(store::Database& db, std::string_view job);

void write_job(store::Transaction& tx, const CronJob& job);
/// Its runs stay on record for a month.
void delete_job(store::Transaction& tx, std::string_view id);
[[nodiscard]] std::int64_t count_jobs(store::Database& db);

/// `reply` is the outbox key of what it posted.
void write_run(store::Transaction& tx, const JobRun& run, std::string_view reply = {});
[[nodiscard]] std::optional<JobRun> find_run(store::Database& db, std::string_view key);
[[nodiscard]] bool has_unfinished_run(store::Database& db, std::string_view job);
/// Returns the id of the job whose run waited for this post; empty for none.
std::string settle_run(store::Transaction& tx, std::string_view reply, RunDelivery delivery, std::string_view error);
/// Deletes the records of slots that are still to come and were only passed over, under a clock that was fast.
void reopen_slots_ahead(store::Transaction& tx, std::string_view job);
/// Runs that went well, with a slot after this time and no note, each the last of a job that has no slot left.
[[nodiscard]] std::vector<JobRun> last_runs_ahead(store::Database& db, Time after);
/// Returns the outbox key of the run's reply.
std::string note_run(store::Transaction& tx, std::string_view key, std::string_view note);
/// Keeps a job's latest runs.
void trim_runs(store::Transaction& tx, std::string_view job);

}  // namespace crewd::schedules
