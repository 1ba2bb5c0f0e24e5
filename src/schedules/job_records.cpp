#include "job_records.hpp"

#include <array>

namespace crewd::schedules {
namespace {

constexpr int runs_kept = 500;
constexpr Duration orphan_runs_kept_for = 24h * 30;

CronJob job_in(const store::Rows& row) {
  return {.id = row.text(0),
          .name = row.text(1),
          .agent = row.text(2),
          .heartbeat = row.as<bool>(3),
          .schedule = {row.as<Schedule::Kind>(4), row.time(5), Duration(row.integer(6)), row.text(7), row.text(8)},
          .message = row.text(9),
          .session = row.text(10),
          .to = {row.text(11), row.text(12), row.text(13)},
          .model = row.text(14),
          .timeout = row.is_null(15) ? std::nullopt : std::optional(Duration(row.integer(15))),
          .delete_after_run = row.as<bool>(16),
          .state = row.as<JobState>(17),
          .note = row.text(18),
          .next_at = row.maybe_time(19),
          .refusals = row.as<int>(20),
          .tokens = row.integer(21),
          .cost = row.is_null(22) ? std::nullopt : std::optional(row.real(22)),
          .updated_at = row.time(23)};
}

JobRun run_in(const store::Rows& row) {
  return {.key = row.text(0),
          .job = row.text(1),
          .slot = row.time(2),
          .status = row.as<RunStatus>(3),
          .note = row.text(4),
          .delivery = row.as<RunDelivery>(5),
          .delivery_error = row.text(6),
          .finished_at = row.maybe_time(7),
          .tokens = row.integer(8),
          .cost = row.is_null(9) ? std::nullopt : std::optional(row.real(9))};
}

}  // namespace

store::Schema jobs_schema() {
  return {"crew.jobs", {R"(
    CREATE TABLE crew_jobs (
      id TEXT PRIMARY KEY, name TEXT, agent TEXT NOT NULL, heartbeat INTEGER,
      kind INTEGER, at INTEGER, every INTEGER, expression TEXT, zone TEXT,
      message TEXT, session TEXT, account TEXT, conversation TEXT, thread TEXT, model TEXT, timeout INTEGER,
      delete_after_run INTEGER, state INTEGER, note TEXT, next_at INTEGER, refusals INTEGER, tokens INTEGER, cost REAL,
      updated_at INTEGER) WITHOUT ROWID;

    CREATE TABLE crew_runs (
      key TEXT PRIMARY KEY, job TEXT NOT NULL, slot INTEGER NOT NULL, status INTEGER NOT NULL, note TEXT,
      delivery INTEGER NOT NULL, delivery_error TEXT, finished_at INTEGER, tokens INTEGER, cost REAL, reply TEXT)
      WITHOUT ROWID;
    CREATE INDEX crew_runs_job ON crew_runs (job, slot);
    CREATE INDEX crew_runs_slot ON crew_runs (slot);
    CREATE INDEX crew_runs_pending ON crew_runs (reply) WHERE delivery = 2;
  )"}};
}

std::string_view name(JobState state) {
  static constexpr std::array names{"active", "disabled", "paused", "done"};
  return names.at(static_cast<std::size_t>(state));
}

std::string_view name(RunStatus status) {
  static constexpr std::array names{"running", "ok", "failed", "timed_out", "stopped", "waiting", "missed", "skipped"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name(RunDelivery delivery) {
  static constexpr std::array names{"none", "silent", "pending", "delivered", "failed"};
  return names.at(static_cast<std::size_t>(delivery));
}

std::optional<CronJob> find_job(store::Database& db, std::string_view id) {
  return db.query("SELECT * FROM crew_jobs WHERE id = ?", {id}).first(job_in);
}

std::vector<CronJob> list_jobs(store::Database& db, std::string_view agent) {
  return db.query("SELECT * FROM crew_jobs WHERE ?1 IN ('', agent) ORDER BY updated_at DESC, id", {agent}).all(job_in);
}

std::int64_t count_jobs(store::Database& db) { return db.integer("SELECT count(*) FROM crew_jobs WHERE state != 3"); }

work::Id work_of(store::Transaction& tx, const CronJob& job) {
  const std::string key = "job:" + job.id;
  if (const auto known = work::find_named(tx.db(), key); known && known->under_way()) return known->id;
  return work::start(tx, {.kind = work::Kind::job, .key = key, .title = job.name, .agent = job.agent}).value().id;
}

void write_job(store::Transaction& tx, const CronJob& job) {
  const Schedule& when = job.schedule;
  tx.run("REPLACE INTO crew_jobs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
         {job.id,
          job.name,
          job.agent,
          job.heartbeat,
          when.kind,
          when.at,
          when.every,
          when.expression,
          when.zone,
          job.message,
          job.session,
          job.to.account,
          job.to.conversation,
          job.to.thread,
          job.model,
          job.timeout,
          job.delete_after_run,
          job.state,
          job.note,
          job.next_at,
          job.refusals,
          job.tokens,
          job.cost,
          job.updated_at});
}

void delete_job(store::Transaction& tx, std::string_view id) {
  tx.run("DELETE FROM crew_jobs WHERE id = ?", {id});
  if (const auto own = work::find_named(tx.db(), fmt::format("job:{}", id)))
    work::set_state(tx, own->id, work::State::done);
  tx.run("DELETE FROM crew_runs WHERE slot < ?1 AND finished_at < ?1 AND job NOT IN (SELECT id FROM crew_jobs)",
         {tx.now() - orphan_runs_kept_for});
}

std::vector<JobRun> list_runs(store::Database& db, std::string_view job, int limit) {
  if (job.empty()) return db.query("SELECT * FROM crew_runs ORDER BY slot DESC LIMIT ?", {limit}).all(run_in);
  return db.query("SELECT * FROM crew_runs WHERE job = ? ORDER BY slot DESC LIMIT ?", {job, limit}).all(run_in);
}

void write_run(store::Transaction& tx, const JobRun& run, std::string_view reply) {
  tx.run("REPLACE INTO crew_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
         {run.key, run.job, run.slot, run.status, run.note, run.delivery, run.delivery_error, run.finished_at,
          run.tokens, run.cost, reply});
}

std::optional<JobRun> find_run(store::Database& db, std::string_view key) {
  return db.query("SELECT * FROM crew_runs WHERE key = ?", {key}).first(run_in);
}

bool has_unfinished_run(store::Database& db, std::string_view job) {
  return db.integer("SELECT 1 FROM crew_runs WHERE job = ? AND status = 0", {job}) != 0;
}

void settle_run(store::Transaction& tx, std::string_view reply, RunDelivery delivery, std::string_view error) {
  tx.run("UPDATE crew_runs SET delivery = ?, delivery_error = ? WHERE delivery = 2 AND reply = ?",
         {delivery, error, reply});
}

void trim_runs(store::Transaction& tx, std::string_view job) {
  tx.run(R"(DELETE FROM crew_runs WHERE job = ?1 AND status != 0
            AND slot < (SELECT slot FROM crew_runs WHERE job = ?1 ORDER BY slot DESC LIMIT 1 OFFSET ?2))",
         {job, runs_kept - 1});
}

}  // namespace crewd::schedules
