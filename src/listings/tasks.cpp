// Tasks, their closeouts and checkpoints, and discussions.
#include "crewd/crew/tasks.hpp"

#include "crewd/base/text.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/crew/task_history.hpp"
#include "crewd/listings/definitions.hpp"

namespace crewd::listings {
namespace {

crew::Page page_of(const Arguments& given) {
  return {.agent = chosen_agent(given), .limit = row_limit(given), .offset = row_offset(given)};
}

std::optional<std::int64_t> id_or_null(std::int64_t id) { return id == 0 ? std::nullopt : std::optional(id); }

Result<std::vector<crew::TaskRecord>, Refusal> chosen_tasks(store::Database& db, const Arguments& given) {
  if (const auto member = given.number("--family")) return crew::family_of(db, *member, row_limit(given));
  if (!given.has("--state")) return crew::list_tasks(db, page_of(given));
  using enum crew::TaskState;
  for (const crew::TaskState state : {open, in_review, stalled, closed, cancelled}) {
    if (equal_ignoring_case(name(state), given.text("--state"))) return crew::tasks_in(db, state, page_of(given));
  }
  return misuse("--state must be open, in_review, stalled, closed or cancelled");
}

Rows list_crew_tasks(store::Database& db, const Arguments& given) {
  const auto tasks = chosen_tasks(db, given);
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
  return listing;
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

Rows list_closeout_rows(store::Database& db, const Arguments& given) {
  Listing listing =
      entry_listing({{"signal", "signal"}, {"result"}, {"decisions"}, {"pitfalls"}, {"nextActions"}, {"rollback"}},
                    "No closeouts. An agent writes one when it finishes an A, P or S task.");
  const auto task = given.number("--task");
  for (const crew::Closeout& entry :
       task ? crew::closeouts_of(db, *task, page_of(given)) : crew::list_closeouts(db, page_of(given))) {
    add_entry_row(listing, entry,
                  {entry.signal, entry.result, entry.decisions, entry.pitfalls, entry.next_actions, entry.rollback});
  }
  return listing;
}

Rows list_checkpoint_rows(store::Database& db, const Arguments& given) {
  Listing listing =
      entry_listing({{"progress", "progress"}, {"completed"}, {"inProgress"}, {"blocked"}, {"nextActions"}},
                    "No checkpoints. An agent writes one at each milestone of a long task.");
  const auto task = given.number("--task");
  for (const crew::Checkpoint& entry :
       task ? crew::checkpoints_of(db, *task, page_of(given)) : crew::list_checkpoints(db, page_of(given))) {
    add_entry_row(listing, entry,
                  {entry.progress, entry.completed, entry.in_progress, entry.blocked, entry.next_actions});
  }
  return listing;
}

Rows list_discussion_rows(store::Database& db, const Arguments& given) {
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
  for (const crew::Discussion& each : crew::list_discussions(db, row_limit(given))) {
    listing.rows.push_back({each.updated_at, each.orchestrator, name(each.state), name(each.halt), each.round,
                            each.max_rounds, each.topic, each.id, each.workers, each.speakers, each.criteria,
                            each.consensus, each.actions, each.spec, each.close, each.started_at, each.thread.account,
                            each.thread.conversation, each.thread.thread});
  }
  return listing;
}

}  // namespace

Definition tasks() {
  return {"tasks",
          "List the tasks, the latest first",
          {{"--family", "Only this task's delegation tree, oldest first", Takes::number},
           {"--state", "Only open, in_review, stalled, closed or cancelled ones", Takes::text},
           agent_option(),
           limit_option(),
           offset_option()},
          list_crew_tasks};
}

Definition closeouts() {
  return {"closeouts",
          "List the closeouts, the latest first",
          {agent_option(), {"--task", "Only this task's", Takes::number}, limit_option(), offset_option()},
          list_closeout_rows};
}

Definition checkpoints() {
  return {"checkpoints",
          "List the checkpoints, the latest first",
          {agent_option(), {"--task", "Only this task's", Takes::number}, limit_option(), offset_option()},
          list_checkpoint_rows};
}

Definition discussions() {
  return {"discussions", "List the discussions, the latest first", {limit_option()}, list_discussion_rows};
}

}  // namespace crewd::listings
