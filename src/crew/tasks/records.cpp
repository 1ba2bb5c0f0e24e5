#include "records.hpp"

#include "crewd/crew/task_history.hpp"

namespace crewd::crew {

BOOST_DESCRIBE_STRUCT(Brief, (), (objective, done_when, risks, next_action, rollback))
BOOST_DESCRIBE_STRUCT(TaskRecord, (Brief),
                      (id, tid, agent, session, thread, type, state, title, parent, depth, deadline, checkpoint,
                       closeout, approved, awaiting, reminders, turns, working_since, note, created_at, updated_at))

namespace {

std::vector<TaskRecord> tasks_where(store::Database& db, std::string_view clauses, store::Values values) {
  return db.all<TaskRecord>(fmt::format("SELECT * FROM crew_tasks WHERE {}", clauses), values);
}

}  // namespace

store::Schema tasks_schema() {
  return {"crew.tasks", {R"(
    CREATE TABLE crew_tasks (
      id INTEGER PRIMARY KEY, tid TEXT NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL,
      account TEXT, conversation TEXT, thread TEXT, type INTEGER NOT NULL, state INTEGER NOT NULL, title TEXT,
      objective TEXT, done_when TEXT, risks TEXT, next_action TEXT, rollback TEXT,
      parent INTEGER NOT NULL, depth INTEGER, deadline INTEGER, checkpoint INTEGER, closeout INTEGER, approved INTEGER,
      awaiting INTEGER, reminders INTEGER, turns INTEGER, working_since INTEGER, note TEXT,
      created_at INTEGER, updated_at INTEGER);
    CREATE INDEX crew_tasks_session ON crew_tasks (session);
    CREATE INDEX crew_tasks_tid ON crew_tasks (tid);
    CREATE INDEX crew_tasks_state ON crew_tasks (state);
    CREATE INDEX crew_tasks_agent ON crew_tasks (agent);
    CREATE INDEX crew_tasks_agent_state ON crew_tasks (agent, state);
    CREATE INDEX crew_tasks_parent ON crew_tasks (parent, state);
    CREATE INDEX crew_tasks_shown ON crew_tasks (agent) WHERE state < 3 AND type > 0;

    CREATE TABLE crew_entries (
      id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, task INTEGER NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL,
      account TEXT, conversation TEXT, thread TEXT, at INTEGER, type INTEGER, title TEXT NOT NULL, tid TEXT, text TEXT,
      turn TEXT, posted_account TEXT, posted_conversation TEXT, posted_thread TEXT, figure INTEGER, sections TEXT);
    CREATE INDEX crew_entries_kind ON crew_entries (kind);
    CREATE INDEX crew_entries_agent ON crew_entries (kind, agent);
    CREATE INDEX crew_entries_task ON crew_entries (kind, task);
    CREATE INDEX crew_entries_title ON crew_entries (kind, title);

    CREATE TABLE crew_delegations (
      task INTEGER PRIMARY KEY, agent TEXT NOT NULL, session TEXT NOT NULL,
      account TEXT, conversation TEXT, thread TEXT, reported INTEGER NOT NULL, cause TEXT,
      unreported TEXT, told INTEGER);
    CREATE INDEX crew_delegations_session ON crew_delegations (session);
  )"}};
}

std::int64_t write_task(store::Transaction& tx, const TaskRecord& task) { return tx.replace("crew_tasks", task); }

std::optional<TaskRecord> find_task(store::Database& db, std::int64_t id) {
  return db.first<TaskRecord>("SELECT * FROM crew_tasks WHERE id = ?", {id});
}

std::optional<TaskRecord> latest_task(store::Database& db, std::string_view session) {
  return db.first<TaskRecord>("SELECT * FROM crew_tasks WHERE session = ? ORDER BY id DESC LIMIT 1", {session});
}

std::optional<TaskRecord> current_task(store::Database& db, std::string_view session) {
  auto task = latest_task(db, session);
  return task && task->under_way() ? task : std::nullopt;
}

std::vector<TaskRecord> list_tasks(store::Database& db, const Page& page) {
  if (page.agent.empty()) return tasks_where(db, "1 ORDER BY id DESC LIMIT ? OFFSET ?", {page.limit, page.offset});
  return tasks_where(db, "agent = ? ORDER BY id DESC LIMIT ? OFFSET ?", {page.agent, page.limit, page.offset});
}

std::vector<TaskRecord> tasks_in(store::Database& db, TaskState state, const Page& page) {
  if (page.agent.empty()) {
    return tasks_where(db, "state = ? ORDER BY id DESC LIMIT ? OFFSET ?", {state, page.limit, page.offset});
  }
  return tasks_where(db, "agent = ? AND state = ? ORDER BY id DESC LIMIT ? OFFSET ?",
                     {page.agent, state, page.limit, page.offset});
}

std::vector<TaskRecord> stalled_tasks(store::Database& db, int limit) {
  return tasks_in(db, TaskState::stalled, {.limit = limit});
}

std::vector<TaskRecord> open_children(store::Database& db, std::int64_t parent) {
  if (parent == 0) return {};
  return tasks_where(db, "parent = ? AND state < ? ORDER BY id", {parent, TaskState::closed});
}

std::vector<TaskRecord> family_of(store::Database& db, std::int64_t task, int limit) {
  return tasks_where(db, R"(id IN (
      WITH RECURSIVE
        above(id, parent) AS (SELECT id, parent FROM crew_tasks WHERE id = ?1
                              UNION SELECT t.id, t.parent FROM above JOIN crew_tasks t ON t.id = above.parent),
        below(id) AS (SELECT id FROM above WHERE parent = 0
                      UNION SELECT t.id FROM below JOIN crew_tasks t ON t.parent = below.id LIMIT ?2)
      SELECT id FROM above UNION SELECT id FROM below) ORDER BY id)",
                     {task, limit});
}

std::int64_t count_tasks(store::Database& db, TaskState state) {
  return db.integer("SELECT count(*) FROM crew_tasks WHERE state = ?", {state});
}

std::vector<TaskRecord> tasks_with_tid(store::Database& db, std::string_view tid) {
  return tasks_where(db, "tid = ? ORDER BY id DESC LIMIT 16", {tid});
}

std::vector<TaskRecord> tasks_to_show(store::Database& db, std::string_view agent, int limit) {
  // Under way, and more than a question. A partial index needs its numbers written out.
  return db.all<TaskRecord>(
      "SELECT * FROM crew_tasks INDEXED BY crew_tasks_shown WHERE agent = ? AND state < 3 AND type > 0 ORDER BY id "
      "LIMIT ?",
      {agent, limit});
}

bool has_had_tasks(store::Database& db, std::string_view agent) {
  return db.integer("SELECT 1 FROM crew_tasks WHERE agent = ? LIMIT 1", {agent}) != 0;
}

}  // namespace crewd::crew
