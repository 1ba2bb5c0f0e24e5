// Tasks, modules, sub-tasks and their inputs.
#include "crewd/phrases/board.hpp"

#include "rows.hpp"

namespace crewd::board {

BOOST_DESCRIBE_STRUCT(MainTask, (),
                      (id, name, description, type, status, folder, schedule, zone, round, round_started_at,
                       next_round_at, by_planner, number, thread, posting, wants_plan, trouble, created_at, updated_at))
BOOST_DESCRIBE_STRUCT(Module, (), (id, task, name, description))
BOOST_DESCRIBE_STRUCT(SubTask, (),
                      (id, task, module, round, name, description, deliverable, acceptance, type, priority, folder,
                       status, ready, assignee, chosen, session, rework_count, note, submitted, with_person, rescues,
                       hops, created_at, updated_at, completed_at))

namespace {

constexpr std::size_t shortest_id = 6;

template <class T>
std::optional<T> first_of(std::vector<T> found) {
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

constexpr std::string_view id_begins = "id >= ?1 AND id < ?1 || '~' LIMIT 2";

template <class T>
Result<T> only_match(std::vector<T> found, std::string_view what, std::string_view id) {
  if (found.empty() || id.size() < shortest_id) return phrases::nothing_by_id.error(what, excerpt(id, 80));
  if (found.size() > 1) return phrases::id_is_ambiguous.error(what, id);
  return std::move(found.front());
}

/// The rows before a page are skipped in an index, so that a late page costs little more than the first.
std::string page_query(std::string_view table, std::string_view index, std::string_view filter) {
  return fmt::format(R"(SELECT * FROM {0} WHERE seq IN (
                          SELECT seq FROM {0} {1} WHERE {2} AND seq < ? ORDER BY seq DESC LIMIT ? OFFSET ?)
                        ORDER BY seq DESC)",
                     table, index, filter);
}

const char* sub_task_index(const SubTaskFilter& filter) {
  if (filter.ready_only) return "board_subs_ready";
  if (!filter.module.empty()) return "board_subs_module";
  if (!filter.task.empty()) return filter.status ? "board_subs_column" : "board_subs_task";
  if (!filter.assignee.empty()) return "board_subs_assignee";
  return filter.status ? "board_subs_status" : "board_subs_page";
}

}  // namespace

std::string new_id() {
  const std::string hex = random_id(31);
  const char variant = "89ab"[std::stoi(hex.substr(30), nullptr, 16) % 4];
  return fmt::format("{}-{}-4{}-{}{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3), variant,
                     hex.substr(15, 3), hex.substr(18, 12));
}

std::string new_work_id(store::Database& db) {
  constexpr int most_draws = 50;
  for (int draws = 1;; ++draws) {
    std::string id = new_id();
    const std::string start = id.substr(0, shortest_id);
    const bool unused = tasks_where(db, id_begins, {start}).empty() && subs_where(db, id_begins, {start}).empty();
    if (unused || draws == most_draws) return id;
  }
}

std::string where(std::initializer_list<Criterion> criteria) {
  std::vector<std::string> parts;
  for (const Criterion& each : criteria) {
    parts.push_back(each.applies ? std::string(each.condition) : fmt::format("?{0} IS ?{0}", parts.size() + 1));
  }
  return join(parts, " AND ");
}

std::vector<MainTask> tasks_where(store::Database& db, std::string_view clauses, store::Values values) {
  return db.all<MainTask>(fmt::format("SELECT * FROM board_tasks WHERE {}", clauses), values);
}

std::vector<SubTask> subs_where(store::Database& db, std::string_view clauses, store::Values values) {
  return db.all<SubTask>(fmt::format("SELECT * FROM board_subs WHERE {}", clauses), values);
}

std::optional<MainTask> find_task(store::Database& db, std::string_view id) {
  return first_of(tasks_where(db, "id = ?", {id}));
}

std::optional<SubTask> find_sub_task(store::Database& db, std::string_view id) {
  return first_of(subs_where(db, "id = ?", {id}));
}

Result<MainTask> task_called(store::Database& db, std::string_view id) {
  return only_match(tasks_where(db, id_begins, {lower(trim(id))}), "task", trim(id));
}

Result<SubTask> sub_task_called(store::Database& db, std::string_view id) {
  return only_match(subs_where(db, id_begins, {lower(trim(id))}), "sub-task", trim(id));
}

std::optional<MainTask> task_in(store::Database& db, const chat::Address& thread) {
  if (thread.thread.empty()) return std::nullopt;
  return first_of(tasks_where(db, "thread = ? AND conversation = ?", {thread.thread, thread.conversation}));
}

Slice<MainTask> list_tasks(store::Database& db, std::optional<TaskStatus> status, Window window) {
  const std::string filter = where({{"status = ?1", status.has_value()}});
  auto slice = slice_of<MainTask>(
      db.query(page_query("board_tasks", "", filter), {status, window.before, window.limit, window.offset}));
  if (!window.goes_on()) slice.total = db.integer("SELECT count(*) FROM board_tasks WHERE " + filter, {status});
  return slice;
}

std::vector<Module> modules_of(store::Database& db, std::string_view task) {
  return db.all<Module>("SELECT * FROM board_modules WHERE task = ? ORDER BY rowid", {task});
}

Slice<SubTask> list_sub_tasks(store::Database& db, const SubTaskFilter& filter, Window window) {
  const std::string index = fmt::format("INDEXED BY {}", sub_task_index(filter));
  const std::string clauses = where({{"task = ?1", !filter.task.empty()},
                                     {"module = ?2", !filter.module.empty()},
                                     {"assignee = ?3", !filter.assignee.empty()},
                                     {"status = ?4", filter.status.has_value()}}) +
                              (filter.ready_only ? " AND ready" : "");
  auto slice = slice_of<SubTask>(db.query(
      page_query("board_subs", index, clauses),
      {filter.task, filter.module, filter.assignee, filter.status, window.before, window.limit, window.offset}));
  if (window.goes_on()) return slice;
  const bool counted = filter.module.empty() && filter.assignee.empty() && !filter.ready_only;
  slice.total = counted ? db.integer("SELECT sum(n) FROM board_counts WHERE task = ? AND status = coalesce(?, status)",
                                     {filter.task, filter.status})
                        : db.integer(fmt::format("SELECT count(*) FROM board_subs {} WHERE {}", index, clauses),
                                     {filter.task, filter.module, filter.assignee, filter.status});
  return slice;
}

std::vector<SubTask> round_of(store::Database& db, const MainTask& task) {
  return subs_where(db, "task = ? AND round = ? ORDER BY +seq", {task.id, task.round});
}

std::vector<SubTask> open_subs_of(store::Database& db, std::string_view task) {
  return db.all<SubTask>("SELECT * FROM board_subs INDEXED BY board_subs_open WHERE task = ? AND status < 6", {task});
}

std::int64_t count_open_subs(store::Database& db, std::string_view task) {
  return db.integer("SELECT sum(n) FROM board_counts WHERE task = ? AND status < ?", {task, Status::done});
}

std::vector<SubTask> inputs_of(store::Database& db, std::string_view sub_task) {
  return subs_where(db, "id IN (SELECT input FROM board_inputs WHERE sub = ?) ORDER BY +seq", {sub_task});
}

std::vector<SubTask> dependents_of(store::Database& db, std::string_view sub_task) {
  return subs_where(db, "id IN (SELECT sub FROM board_inputs WHERE input = ?) ORDER BY +seq", {sub_task});
}

bool inputs_finished(store::Database& db, std::string_view sub_task) {
  return db.integer("SELECT 1 FROM board_inputs CROSS JOIN board_subs ON id = input WHERE sub = ? AND status < ?",
                    {sub_task, Status::done}) == 0;
}

std::vector<std::string> with_all_that_follow(store::Database& db, std::string_view sub_task) {
  return db.texts(R"(WITH RECURSIVE later(id) AS (
                       SELECT ? UNION SELECT sub FROM later CROSS JOIN board_inputs ON input = id)
                     SELECT id FROM later ORDER BY id)",
                  {sub_task});
}

std::optional<SubTask> latest_sub_task(store::Database& db, std::string_view task, std::string_view member) {
  return first_of(
      subs_where(db, "task = ? AND assignee = ? ORDER BY updated_at DESC, seq DESC LIMIT 1", {task, member}));
}

std::optional<SubTask> next_to_start(store::Database& db, std::string_view member) {
  for (const std::string_view assignee : {member, std::string_view("")}) {
    auto found = db.first<SubTask>(R"(SELECT * FROM board_subs INDEXED BY board_subs_ready WHERE ready AND assignee = ?
                             AND NOT (SELECT posting FROM board_tasks WHERE board_tasks.id = task)
                             ORDER BY priority, seq LIMIT 1)",
                                   {assignee});
    if (found) return found;
  }
  return std::nullopt;
}

void write(store::Transaction& tx, const MainTask& task) {
  tx.replace("board_tasks", task, {{"seq", tx.db().integer("SELECT seq FROM board_tasks WHERE id = ?", {task.id})}});
}

void write(store::Transaction& tx, const SubTask& sub) {
  tx.replace("board_subs", sub, {{"seq", tx.db().integer("SELECT seq FROM board_subs WHERE id = ?", {sub.id})}});
}

void write(store::Transaction& tx, const Module& module) { tx.insert("board_modules", module); }

void write_inputs(store::Transaction& tx, std::string_view sub_task, std::span<const std::string> inputs) {
  tx.run("DELETE FROM board_inputs WHERE sub = ?", {sub_task});
  for (const std::string& input : inputs) tx.run("REPLACE INTO board_inputs VALUES (?, ?)", {sub_task, input});
}

}  // namespace crewd::board
