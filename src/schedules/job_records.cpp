#include "job_records.hpp"

#include "crewd/work/tool_limits.hpp"

namespace crewd::schedules {

BOOST_DESCRIBE_STRUCT(Schedule, (), (kind, at, every, expression, zone))
BOOST_DESCRIBE_STRUCT(CronJob, (),
                      (id, name, agent, heartbeat, schedule, message, session, to, model, timeout, delete_after_run,
                       state, note, next_at, refusals, tokens, cost, updated_at, taken_over, tools))
BOOST_DESCRIBE_STRUCT(JobRun, (), (key, job, slot, status, note, delivery, delivery_error, finished_at, tokens, cost))

namespace {

constexpr int runs_kept = 500;
constexpr Duration orphan_runs_kept_for = 24h * 30;

std::string work_key(std::string_view job) { return fmt::format("job:{}", job); }

}  // namespace

store::Schema jobs_schema() {
  return {"crew.jobs",
          {R"(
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
  )",
           "ALTER TABLE crew_jobs ADD taken_over INTEGER;", "ALTER TABLE crew_jobs ADD tools TEXT;"}};
}

std::optional<CronJob> find_job(store::Database& db, std::string_view id) {
  return db.first<CronJob>("SELECT * FROM crew_jobs WHERE id = ?", {id});
}

std::vector<CronJob> list_jobs(store::Database& db, std::string_view agent) {
  return db.all<CronJob>("SELECT * FROM crew_jobs WHERE ?1 IN ('', agent) ORDER BY updated_at DESC, id", {agent});
}

std::int64_t count_jobs(store::Database& db) { return db.integer("SELECT count(*) FROM crew_jobs WHERE state != 3"); }

std::optional<work::Work> find_work_of(store::Database& db, std::string_view job) {
  return work::find_named(db, work_key(job));
}

work::Id work_of(store::Transaction& tx, const CronJob& job) {
  auto own = find_work_of(tx.db(), job.id);
  if (!own || !own->under_way()) {
    own = work::start(tx, {.kind = work::Kind::job, .key = work_key(job.id), .title = job.name, .agent = job.agent})
              .value();
  }
  work::limit_tools(tx, own->id, job.tools);
  return own->id;
}

void write_job(store::Transaction& tx, const CronJob& job) { tx.replace("crew_jobs", job); }

void delete_job(store::Transaction& tx, std::string_view id) {
  tx.run("DELETE FROM crew_jobs WHERE id = ?", {id});
  if (const auto own = find_work_of(tx.db(), id)) work::set_state(tx, own->id, work::State::done);
  tx.run("DELETE FROM crew_runs WHERE slot < ?1 AND finished_at < ?1 AND job NOT IN (SELECT id FROM crew_jobs)",
         {tx.now() - orphan_runs_kept_for});
}

std::vector<JobRun> list_runs(store::Database& db, std::string_view job, int limit) {
  if (job.empty()) return db.all<JobRun>("SELECT * FROM crew_runs ORDER BY slot DESC LIMIT ?", {limit});
  return db.all<JobRun>("SELECT * FROM crew_runs WHERE job = ? ORDER BY slot DESC LIMIT ?", {job, limit});
}

void write_run(store::Transaction& tx, const JobRun& run, std::string_view reply) {
  tx.replace("crew_runs", run, {{"reply", reply}});
}

std::optional<JobRun> find_run(store::Database& db, std::string_view key) {
  return db.first<JobRun>("SELECT * FROM crew_runs WHERE key = ?", {key});
}

bool has_unfinished_run(store::Database& db, std::string_view job) {
  return db.integer("SELECT 1 FROM crew_runs WHERE job = ? AND status = 0", {job}) != 0;
}

std::string settle_run(store::Transaction& tx, std::string_view reply, RunDelivery delivery, std::string_view error) {
  std::string job = tx.db().text("SELECT job FROM crew_runs WHERE delivery = 2 AND reply = ?", {reply});
  if (job.empty()) return job;
  tx.run("UPDATE crew_runs SET delivery = ?, delivery_error = ? WHERE delivery = 2 AND reply = ?",
         {delivery, error, reply});
  return job;
}

void reopen_slots_ahead(store::Transaction& tx, std::string_view job) {
  tx.run("DELETE FROM crew_runs WHERE job = ? AND slot > ? AND status IN (?, ?)",
         {job, tx.now(), RunStatus::missed, RunStatus::skipped});
}

std::vector<JobRun> last_runs_ahead(store::Database& db, Time after) {
  return db.all<JobRun>(R"(SELECT * FROM crew_runs AS run
      WHERE slot > ? AND status = ? AND coalesce(note, '') = '' AND key = 'cron:' || job || ':' || slot
        AND NOT EXISTS (SELECT 1 FROM crew_jobs WHERE id = run.job AND state != ?)
        AND NOT EXISTS (SELECT 1 FROM crew_runs WHERE job = run.job AND slot > run.slot))",
                        {after, RunStatus::ok, JobState::done});
}

std::string note_run(store::Transaction& tx, std::string_view key, std::string_view note) {
  tx.run("UPDATE crew_runs SET note = ? WHERE key = ?", {note, key});
  return tx.db().first<std::string>("SELECT reply FROM crew_runs WHERE key = ?", {key}).value_or("");
}

void trim_runs(store::Transaction& tx, std::string_view job) {
  tx.run(R"(DELETE FROM crew_runs WHERE job = ?1 AND status != 0
            AND slot < (SELECT slot FROM crew_runs WHERE job = ?1 ORDER BY slot DESC LIMIT 1 OFFSET ?2))",
         {job, runs_kept - 1});
}

}  // namespace crewd::schedules
