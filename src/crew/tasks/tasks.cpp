#include "crewd/crew/tasks.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/phrases/tasks.hpp"
#include "crewd/routing/session_key.hpp"

#include "records.hpp"

namespace crewd::crew {
namespace {

/// Makes the entry the task's, and the task at least what the entry says it is.
void attach_entry(store::Transaction& tx, TaskRecord& task, Entry& entry) {
  task.type = std::max(task.type, entry.type);
  task.state = task.state == TaskState::stalled ? TaskState::open : task.state;
  if (task.objective.empty() && task.parent == 0) task.title = entry.title;
  if (task.id == 0) {
    if (!entry.tid.empty()) task.tid = entry.tid;
    task.id = write_task(tx, task);
  }
  entry.task = task.id;
  entry.agent = task.agent;
  entry.session = task.session;
  entry.thread = task.thread;
  entry.at = tx.now();
  entry.type = task.type;
  if (entry.tid.empty()) entry.tid = task.tid;
}

}  // namespace

std::vector<std::string> missing(const TaskRecord& task) {
  std::vector<std::string> owed;
  // A task that another module keeps belongs to no agent's session, and is closed by that module.
  if (!task.session.empty() && routing::SessionKey(task.session).agent().empty()) return owed;
  if (task.type == TaskType::project && task.objective.empty()) owed.emplace_back("a task card");
  if (task.type == TaskType::project && task.checkpoint == 0) owed.emplace_back("a checkpoint");
  if (task.type == TaskType::system && task.rollback.empty()) owed.emplace_back("a rollback plan");
  if (task.type != TaskType::query && task.closeout == 0) owed.emplace_back("a closeout");
  return owed;
}

void Tasks::save(store::Transaction& tx, TaskRecord& task) {
  const bool complete = task.state == TaskState::open && task.closeout != 0 && missing(task).empty();
  const bool review_due = complete && task.type == TaskType::system && !task.approved;
  if (complete) {
    task.state = review_due ? TaskState::in_review : TaskState::closed;
    task.awaiting = Awaiting::nobody;
    task.note.clear();
  }
  task.updated_at = tx.now();
  task.id = write_task(tx, task);
  for (const auto& listener : save_listeners_) listener(tx, task);
  if (!review_due) return;

  Closeout closeout = find_closeout(tx.db(), task.closeout).value();
  if (closeout.rollback.empty()) closeout.rollback = task.rollback;
  for (const auto& listener : review_listeners_) listener(tx, task, closeout);
}

void Tasks::stall(store::Transaction& tx, TaskRecord& task, std::string why) {
  task.state = TaskState::stalled;
  task.note = std::move(why);
  save(tx, task);
  for (const auto& listener : stall_listeners_) listener(tx, task);
}

void Tasks::record(store::Transaction& tx, TaskRecord& task, Closeout closeout) {
  attach_entry(tx, task, closeout);
  closeout.id = write_entry(tx, closeout);
  task.closeout = closeout.id;
  task.state = TaskState::open;
  task.approved = false;
  if (!closeout.rollback.empty()) task.rollback = closeout.rollback;
  save(tx, task);
  for (const auto& listener : closeout_listeners_) listener(tx, task, closeout);
}

void Tasks::record(store::Transaction& tx, TaskRecord& task, Checkpoint checkpoint) {
  attach_entry(tx, task, checkpoint);
  checkpoint.id = write_entry(tx, checkpoint);
  task.checkpoint = checkpoint.id;
  task.turns = 0;
  task.working_since = tx.now();
  // Only a project was reminded of a checkpoint; any other task still owes what it was reminded of.
  if (task.type == TaskType::project) task.reminders = 0;
  const std::string& next = checkpoint.next_actions.empty() ? checkpoint.in_progress : checkpoint.next_actions;
  if (!next.empty()) task.next_action = next;
  save(tx, task);
  for (const auto& listener : checkpoint_listeners_) listener(tx, task, checkpoint);
}

Result<> Tasks::record_review(store::Transaction& tx, std::int64_t id, const Ruling& ruling) {
  auto task = find_task(tx.db(), id);
  if (!task || task->state != TaskState::in_review) return fail("Task {} is not waiting for a review.", id);
  if (ruling.reviewer == task->agent) return fail("{} cannot review its own task.", task->agent);

  task->state = TaskState::open;
  task->approved = ruling.accepted;
  if (!ruling.accepted) {
    const auto woken = inbox_.add(
        tx, {.key = fmt::format("task:{}:sent-back:{}", id, task->closeout),
             .agent = task->agent,
             .session = task->session,
             .reply_to = task->thread,
             .work = work::current_in(tx.db(), task->session),
             .text = fmt::format("The review by {} sent your S task \"{}\" back. Revise the change or roll it back, "
                                 "then write a new closeout.\n\n{}",
                                 ruling.reviewer, task->title, ruling.text),
             .kind = queue::WakeKind::task_sent_back});
    task->closeout = 0;
    task->reminders = 0;
    task->note = phrases::sent_back_by(ruling.reviewer, excerpt(ruling.text, 200));
    if (!woken) stall(tx, *task, woken.error().message);
  }
  save(tx, *task);
  return {};
}

}  // namespace crewd::crew
