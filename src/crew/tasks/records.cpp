#include "records.hpp"

namespace crewd::forms {
BOOST_DESCRIBE_STRUCT(Brief, (), (objective, done_when, risks, next_action, rollback))
}  // namespace crewd::forms

namespace crewd::crew {

BOOST_DESCRIBE_STRUCT(TaskRecord, (Brief),
                      (id, tid, agent, session, thread, type, state, title, parent, depth, deadline, checkpoint,
                       closeout, approved, awaiting, reminders, turns, working_since, note, created_at, updated_at,
                       work))

namespace {

std::vector<TaskRecord> tasks_where(store::Database& db, std::string_view clauses, store::Values values) {
  return db.all<TaskRecord>(fmt::format("SELECT * FROM crew_tasks WHERE {}", clauses), values);
}

/// A page in that order, with the board's tasks among them. `condition` has ?1 and ?2 for an agent and a state.
std::vector<TaskRecord> listed_where(store::Database& db, std::string_view condition, const Page& page,
                                     std::optional<TaskState> state, std::string_view order) {
  const std::string sql = fmt::format(
      "SELECT * FROM crew_tasks WHERE {0} UNION ALL SELECT * FROM other_tasks WHERE {0} ORDER BY {1} LIMIT ?3 OFFSET "
      "?4",
      condition, order);
  return db.all<TaskRecord>(sql, {page.agent, state, page.limit, page.offset});
}

}  // namespace

store::Schema tasks_schema() {
  return {"crew.tasks",
          {R"(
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
  )",
           R"(
    ALTER TABLE crew_tasks ADD COLUMN work INTEGER;
    CREATE INDEX crew_tasks_work ON crew_tasks (work);
    CREATE VIEW other_tasks AS SELECT * FROM crew_tasks WHERE 0;
  )",
           R"(
    DROP INDEX crew_tasks_state;
    DROP INDEX crew_tasks_agent_state;
    CREATE INDEX crew_tasks_state ON crew_tasks (state, updated_at);
    CREATE INDEX crew_tasks_agent_state ON crew_tasks (agent, state, updated_at);
  )"}};
}

std::int64_t next_task_id(store::Database& db) {
  return 1 + db.integer("SELECT id FROM crew_tasks UNION ALL SELECT id FROM other_tasks ORDER BY id DESC LIMIT 1");
}

std::int64_t write_task(store::Transaction& tx, const TaskRecord& task) {
  return tx.replace("crew_tasks", task, {{"id", task.id == 0 ? next_task_id(tx.db()) : task.id}});
}

std::optional<TaskRecord> find_task(store::Database& db, std::int64_t id) {
  return db.first<TaskRecord>(
      "SELECT * FROM crew_tasks WHERE id = ?1 UNION ALL SELECT * FROM other_tasks WHERE id = ?1", {id});
}

std::optional<TaskRecord> latest_task(store::Database& db, std::string_view session) {
  return db.first<TaskRecord>("SELECT * FROM crew_tasks WHERE session = ? ORDER BY id DESC LIMIT 1", {session});
}

std::optional<TaskRecord> task_in_thread(store::Database& db, const chat::Address& thread) {
  return db.first<TaskRecord>(
      R"(SELECT * FROM crew_tasks WHERE state < ?1 AND conversation = ?2 AND thread = ?3 UNION ALL
                                 SELECT * FROM other_tasks WHERE state < ?1 AND conversation = ?2 AND thread = ?3)",
      {TaskState::closed, thread.conversation, thread.thread});
}

std::vector<TaskRecord> tasks_of_work(store::Database& db, work::Id work) {
  return tasks_where(db, "work = ? AND +state < ?", {work, TaskState::closed});
}

std::vector<std::string> agents_with_open_tasks(store::Database& db) {
  return db.texts("SELECT DISTINCT agent FROM crew_tasks INDEXED BY crew_tasks_state WHERE state = ?",
                  {TaskState::open});
}

std::optional<TaskRecord> current_task(store::Database& db, std::string_view session) {
  auto task = latest_task(db, session);
  return task && task->under_way() ? task : std::nullopt;
}

std::vector<TaskRecord> list_tasks(store::Database& db, const Page& page) {
  return listed_where(db, page.agent.empty() ? "1" : "agent = ?1", page, {}, "id DESC");
}

std::vector<TaskRecord> tasks_in(store::Database& db, TaskState state, const Page& page) {
  return listed_where(db, page.agent.empty() ? "state = ?2" : "agent = ?1 AND state = ?2", page, state,
                      "updated_at DESC, id DESC");
}

std::vector<TaskRecord> stalled_tasks(store::Database& db, int limit) {
  return tasks_in(db, TaskState::stalled, {.limit = limit});
}

std::vector<TaskRecord> open_children(store::Database& db, std::int64_t parent) {
  if (parent == 0) return {};
  return tasks_where(db, "parent = ? AND state < ? ORDER BY id", {parent, TaskState::closed});
}

std::vector<TaskRecord> family_of(store::Database& db, std::int64_t task, int limit) {
  auto family = tasks_where(db, R"(id IN (
      WITH RECURSIVE
        above(id, parent) AS (SELECT id, parent FROM crew_tasks WHERE id = ?1
                              UNION SELECT t.id, t.parent FROM above JOIN crew_tasks t ON t.id = above.parent),
        below(id) AS (SELECT id FROM above WHERE parent = 0
                      UNION SELECT t.id FROM below JOIN crew_tasks t ON t.parent = below.id LIMIT ?2)
      SELECT id FROM above UNION SELECT id FROM below) ORDER BY id)",
                            {task, limit});
  if (auto alone = family.empty() ? find_task(db, task) : std::nullopt) family.push_back(std::move(*alone));
  return family;
}

std::int64_t count_tasks(store::Database& db, TaskState state) {
  return db.integer(R"(SELECT (SELECT count(*) FROM crew_tasks WHERE state = ?1)
                         + (SELECT count(*) FROM other_tasks WHERE state = ?1))",
                    {state});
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
