// crewd tasks, closeouts, checkpoints and discussions
#include "crewd/crew/tasks.hpp"

#include "crewd/base/text.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/crew/task_history.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

crew::Page page_of(const Call& call) {
  return {.agent = lower(call.text("--agent")), .limit = row_limit(call), .offset = row_offset(call)};
}

std::optional<std::int64_t> id_or_null(std::int64_t id) { return id == 0 ? std::nullopt : std::optional(id); }

Result<std::vector<crew::TaskRecord>, Exit> chosen_tasks(store::Database& db, const Call& call) {
  if (const auto member = call.number("--family")) return crew::family_of(db, *member, row_limit(call));
  if (!call.has("--state")) return crew::list_tasks(db, page_of(call));
  using enum crew::TaskState;
  for (const crew::TaskState state : {open, in_review, stalled, closed, cancelled}) {
    if (equal_ignoring_case(name(state), call.text("--state"))) return crew::tasks_in(db, state, page_of(call));
  }
  return exit_with(Exit::Code::usage, "--state must be open, in_review, stalled, closed or cancelled");
}

Task<Outcome> cancel_task(const Call& call) {
  const int id = call.number("id").value_or(0);
  const Json body{{"id", id}};
  if (const auto done = co_await change_state(call, "tasks/cancel", body); !done)
    co_return std::unexpected(done.error());
  print(fmt::format("Task {} is cancelled.\n", id));
  co_return Outcome();
}

Outcome list_crew_tasks(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  const auto tasks = chosen_tasks(**db, call);
  if (!tasks) return std::unexpected(tasks.error());
  Listing listing{.columns = {{"id", "id"},
                              {"updatedAt", "updated"},
                              {"agent", "agent"},
                              {"type", "type"},
                              {"state", "state"},
                              {"parent", "for"},
                              {"title", "title"},
                              {"owes", "owes"},
                              {"tid"},
                              {"objective"},
                              {"doneWhen"},
                              {"risks"},
                              {"nextAction"},
                              {"rollback"},
                              {"note"},
                              {"deadline"},
                              {"createdAt"},
                              {"session"},
                              {"account"},
                              {"channel"},
                              {"thread"}},
                  .when_empty = "No tasks. A thread shows here once it is more than a plain question."};
  for (const crew::TaskRecord& task : *tasks) {
    listing.rows.push_back({task.id,
                            task.updated_at,
                            task.agent,
                            name(task.type),
                            name(task.state),
                            id_or_null(task.parent),
                            task.title,
                            task.under_way() ? join(missing(task), ", ") : "",
                            task.tid,
                            task.objective,
                            task.done_when,
                            task.risks,
                            task.next_action,
                            task.rollback,
                            task.note,
                            task.deadline,
                            task.created_at,
                            task.session,
                            task.thread.account,
                            task.thread.conversation,
                            task.thread.thread});
  }
  print_listing(call, listing);
  return {};
}

Listing entry_listing(const std::vector<Column>& own, std::string when_empty) {
  Listing listing{.columns = {{"at", "written"},
                              {"agent", "agent"},
                              {"type", "type"},
                              {"title", "title"},
                              {"id"},
                              {"task"},
                              {"tid"},
                              {"session"},
                              {"account"},
                              {"channel"},
                              {"thread"},
                              {"text"}},
                  .when_empty = std::move(when_empty)};
  listing.columns.insert(listing.columns.end(), own.begin(), own.end());
  return listing;
}

void add_entry_row(Listing& listing, const crew::Entry& entry, const std::vector<Cell>& own) {
  std::vector<Cell> row{entry.at,
                        entry.agent,
                        name(entry.type),
                        entry.title,
                        entry.id,
                        entry.task,
                        entry.tid,
                        entry.session,
                        entry.thread.account,
                        entry.thread.conversation,
                        entry.thread.thread,
                        entry.text};
  row.insert(row.end(), own.begin(), own.end());
  listing.rows.push_back(std::move(row));
}

Outcome show_closeouts(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  Listing listing =
      entry_listing({{"signal", "signal"}, {"result"}, {"decisions"}, {"pitfalls"}, {"nextActions"}, {"rollback"}},
                    "No closeouts. An agent writes one when it finishes an A, P or S task.");
  const auto task = call.number("--task");
  for (const crew::Closeout& entry :
       task ? crew::closeouts_of(**db, *task, page_of(call)) : crew::list_closeouts(**db, page_of(call))) {
    add_entry_row(listing, entry,
                  {entry.signal, entry.result, entry.decisions, entry.pitfalls, entry.next_actions, entry.rollback});
  }
  print_listing(call, listing);
  return {};
}

Outcome show_checkpoints(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  Listing listing =
      entry_listing({{"progress", "progress"}, {"completed"}, {"inProgress"}, {"blocked"}, {"nextActions"}},
                    "No checkpoints. An agent writes one at each milestone of a long task.");
  const auto task = call.number("--task");
  for (const crew::Checkpoint& entry :
       task ? crew::checkpoints_of(**db, *task, page_of(call)) : crew::list_checkpoints(**db, page_of(call))) {
    add_entry_row(listing, entry,
                  {entry.progress, entry.completed, entry.in_progress, entry.blocked, entry.next_actions});
  }
  print_listing(call, listing);
  return {};
}

Outcome show_discussions(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  Listing listing{.columns = {{"updatedAt", "updated"},
                              {"orchestrator", "orchestrator"},
                              {"state", "state"},
                              {"reason", "reason"},
                              {"rounds", "rounds"},
                              {"maxRounds", "of"},
                              {"topic", "topic"},
                              {"id"},
                              {"workers"},
                              {"speakers"},
                              {"criteria"},
                              {"consensus"},
                              {"actions"},
                              {"spec"},
                              {"close"},
                              {"startedAt"},
                              {"account"},
                              {"channel"},
                              {"thread"}},
                  .when_empty = "No discussions. One begins when an agent writes a DISCUSSION SPEC in a thread."};
  for (const crew::Discussion& each : crew::list_discussions(**db, row_limit(call))) {
    listing.rows.push_back({each.updated_at, each.orchestrator, name(each.state), name(each.halt), each.round,
                            each.max_rounds, each.topic, each.id, each.workers, each.speakers, each.criteria,
                            each.consensus, each.actions, each.spec, each.close, each.started_at, each.thread.account,
                            each.thread.conversation, each.thread.thread});
  }
  print_listing(call, listing);
  return {};
}

}  // namespace

void add_tasks_verbs(Verbs& verbs) {
  const Option agent{"--agent", "Only this agent's", Takes::text};
  const Option task{"--task", "Only this task's", Takes::number};
  verbs.push_back({.name = "tasks",
                   .summary = "List the tasks, the latest first",
                   .options = {{"--family", "Only this task's delegation tree, oldest first", Takes::number},
                               {"--state", "Only open, in_review, stalled, closed or cancelled ones", Takes::text},
                               agent,
                               limit_option(),
                               offset_option(),
                               json_option()},
                   .run = list_crew_tasks});
  verbs.push_back({"tasks cancel",
                   "End a task and what it has delegated",
                   {{"id", "Its number", Takes::number, true}},
                   cancel_task});
  verbs.push_back({.name = "closeouts",
                   .summary = "List the closeouts, the latest first",
                   .options = {agent, task, limit_option(), offset_option(), json_option()},
                   .run = show_closeouts});
  verbs.push_back({.name = "checkpoints",
                   .summary = "List the checkpoints, the latest first",
                   .options = {agent, task, limit_option(), offset_option(), json_option()},
                   .run = show_checkpoints});
  verbs.push_back({.name = "discussions",
                   .summary = "List the discussions, the latest first",
                   .options = {limit_option(), json_option()},
                   .run = show_discussions});
}

}  // namespace crewd::cli
