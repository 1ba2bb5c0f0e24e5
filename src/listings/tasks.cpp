// Tasks, their closeouts and checkpoints, and discussions.
#include "crewd/crew/tasks.hpp"

#include "crewd/base/text.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/listings/definitions.hpp"

namespace crewd::listings {
namespace {

crew::Page page_of(const Arguments& given) {
  return {.agent = chosen_agent(given), .limit = row_limit(given), .offset = row_offset(given)};
}

crew::Page entries_page(const Arguments& given) {
  return {chosen_agent(given), row_limit(given), row_offset(given), given.number("--task")};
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
  CREWD_TRY(const auto& tasks, chosen_tasks(db, given));
  Listing listing{"No tasks. A thread shows here once it is more than a plain question."};
  for (const crew::TaskRecord& task : tasks) {
    listing.rows.push_back(with_address({{"id", "id", task.id},
                                         {"updatedAt", "updated", task.updated_at},
                                         {"agent", "agent", task.agent},
                                         {"type", "type", name(task.type)},
                                         {"state", "state", name(task.state)},
                                         {"parent", "for", id_or_null(task.parent)},
                                         {"title", "title", task.title},
                                         {"owes", "owes", task.under_way() ? join(missing(task), ", ") : ""},
                                         {"tid", task.tid},
                                         {"session", task.session},
                                         {"objective", task.objective},
                                         {"doneWhen", task.done_when},
                                         {"risks", task.risks},
                                         {"nextAction", task.next_action},
                                         {"rollback", task.rollback},
                                         {"note", task.note},
                                         {"deadline", task.deadline},
                                         {"createdAt", task.created_at}},
                                        task.thread));
  }
  return listing;
}

Row entry_row(const crew::Entry& entry, const Row& own) {
  Row row{{"at", "written", entry.at},
          {"agent", "agent", entry.agent},
          {"type", "type", name(entry.type)},
          {"title", "title", entry.title},
          {"id", entry.id},
          {"task", entry.task},
          {"tid", entry.tid},
          {"session", entry.session},
          {"text", entry.text}};
  row.insert(row.end(), own.begin(), own.end());
  return with_address(std::move(row), entry.thread);
}

Rows list_closeout_rows(store::Database& db, const Arguments& given) {
  Listing listing{"No closeouts. An agent writes one when it finishes an A, P or S task."};
  for (const crew::Closeout& entry : crew::list_closeouts(db, entries_page(given))) {
    listing.rows.push_back(entry_row(entry, {{"signal", "signal", entry.signal},
                                             {"result", entry.result},
                                             {"decisions", entry.decisions},
                                             {"pitfalls", entry.pitfalls},
                                             {"nextActions", entry.next_actions},
                                             {"rollback", entry.rollback}}));
  }
  return listing;
}

Rows list_checkpoint_rows(store::Database& db, const Arguments& given) {
  Listing listing{"No checkpoints. An agent writes one at each milestone of a long task."};
  for (const crew::Checkpoint& entry : crew::list_checkpoints(db, entries_page(given))) {
    listing.rows.push_back(entry_row(entry, {{"progress", "progress", entry.progress},
                                             {"completed", entry.completed},
                                             {"inProgress", entry.in_progress},
                                             {"blocked", entry.blocked},
                                             {"nextActions", entry.next_actions}}));
  }
  return listing;
}

Rows list_discussion_rows(store::Database& db, const Arguments& given) {
  Listing listing{"No discussions. One begins when an agent writes a DISCUSSION SPEC in a thread."};
  for (const crew::Discussion& each : crew::list_discussions(db, row_limit(given))) {
    listing.rows.push_back(with_address({{"updatedAt", "updated", each.updated_at},
                                         {"orchestrator", "orchestrator", each.orchestrator},
                                         {"state", "state", name(each.state)},
                                         {"reason", "reason", name(each.halt)},
                                         {"rounds", "rounds", each.round},
                                         {"maxRounds", "of", each.max_rounds},
                                         {"topic", "topic", each.topic},
                                         {"id", each.id},
                                         {"workers", each.workers},
                                         {"speakers", each.speakers},
                                         {"criteria", each.criteria},
                                         {"consensus", each.consensus},
                                         {"actions", each.actions},
                                         {"spec", each.spec},
                                         {"close", each.close},
                                         {"startedAt", each.started_at}},
                                        each.thread));
  }
  return listing;
}

}  // namespace

Definition tasks() {
  return {"tasks",
          "List the tasks, the latest first",
          {{"--family", "Only this task's delegation tree, oldest first", Takes::number},
           {"--state", "Only open, in_review, stalled, closed or cancelled ones, by their last update", Takes::text},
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
