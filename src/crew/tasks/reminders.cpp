#include "reminders.hpp"

#include <algorithm>
#include <utility>

#include "crewd/base/text.hpp"
#include "crewd/forms/tasks.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/phrases/tasks.hpp"

namespace crewd::crew {
namespace {

constexpr const char* reminder_kind = "task.reminder";
constexpr Duration quiet_before_reminder = 10min;
constexpr Duration checkpoint_interval = 24h;
constexpr int turns_per_checkpoint = 20;
constexpr int most_reminders = 2;
constexpr std::size_t longest_question = 1500;

/// A project is expected to lie quiet between its checkpoints, until it has said that it is finished.
bool owes_closing(const TaskRecord& task) { return task.type != TaskType::project || task.closeout != 0; }

bool checkpoint_due(const TaskRecord& task, Time now) {
  return task.turns >= turns_per_checkpoint || (task.turns > 0 && now - task.working_since >= checkpoint_interval);
}

std::string owed_by(const TaskRecord& task) {
  return owes_closing(task) ? join(missing(task), " and ") : "a checkpoint";
}

Awaiting awaited_after(const agent::Turn& turn, queue::Ending ending, std::string_view words, const TaskRecord& task) {
  if (ending == queue::Ending::stopped) return Awaiting::person;
  if (words.empty()) return turn.first().origin == queue::Origin::daemon ? task.awaiting : Awaiting::nobody;
  // An agent that has written its closeout is finished, whatever it politely asks.
  if (task.closeout != 0 || (!forms::asks(words) && forms::read_report(words) != forms::Report::unfinished))
    return Awaiting::nobody;
  return task.parent != 0 && !turn.attended() ? Awaiting::delegator : Awaiting::person;
}

}  // namespace

std::optional<Time> next_reminder(const TaskRecord& task, Time now) {
  if (task.state != TaskState::open || task.type == TaskType::query || task.awaiting != Awaiting::nobody) return {};
  const Time once_quiet = now + quiet_before_reminder;
  if (owes_closing(task) || task.reminders > 0 || checkpoint_due(task, now)) return once_quiet;
  if (task.turns == 0) return {};
  return std::max(once_quiet, task.working_since + checkpoint_interval);
}

std::string task_note(const TaskRecord& task, Time now) {
  if (task.type == TaskType::query) return {};
  std::string note = fmt::format("[Your {} task, TID:{}, ", name(task.type), task.tid);
  note += task.state == TaskState::in_review ? "is waiting for its review."
                                             : fmt::format("needs {} to close.", join(missing(task), " and "));
  if (checkpoint_due(task, now)) note += " A checkpoint is due: write one in this turn.";
  if (task.parent != 0) note += " Your closeout, a question or a `Status:` line reaches your delegator by itself.";
  return note + "]";
}

bool expects_wake(store::Database& db, std::string_view session) {
  return !work::awaited_by(db, session).empty() || !permissions::pending_approvals(db, session).empty();
}

Reminders::Reminders(store::Database& db, Tasks& tasks, queue::Inbox& inbox, queue::Timers& timers)
    : db_(db), tasks_(tasks), inbox_(inbox), timers_(timers) {
  tasks.on_saved([this](store::Transaction& tx, const TaskRecord& task) { saved(tx, task); });
  timers.on(reminder_kind, [this](store::Transaction& tx, const queue::Timer& timer) {
    if (auto task = find_task(db_, to_integer(timer.key).value_or(0))) remind(tx, std::move(*task));
  });
}

void Reminders::turn_ended(store::Transaction& tx, const agent::Turn& turn, queue::Ending ending,
                           std::string_view words, TaskRecord task) {
  if (task.state == TaskState::in_review) return;
  if (turn.attended() || turn.first().origin != queue::Origin::daemon) {
    task.state = TaskState::open;
    task.reminders = 0;
    task.note.clear();
  }
  const auto checkpoint = find_checkpoint(db_, task.checkpoint);
  if (!checkpoint || checkpoint->turn != turn.key()) ++task.turns;
  const Awaiting before = std::exchange(task.awaiting, awaited_after(turn, ending, words, task));
  if (task.state == TaskState::open && !words.empty()) {
    if (before == Awaiting::delegator) task.note.clear();
    if (task.awaiting == Awaiting::delegator) task.note = abridge(words, longest_question);
  }
  const bool answered = task.parent == 0 || task.awaiting == Awaiting::nobody;
  if (task.type == TaskType::query && answered && !expects_wake(db_, task.session)) task.state = TaskState::closed;
  tasks_.save(tx, task);
}

void Reminders::saved(store::Transaction& tx, const TaskRecord& task) {
  schedule(tx, task);
  if (task.under_way()) return;
  // A question's thread goes on being one conversation, so what was granted in it stays.
  if (task.type != TaskType::query) permissions::end_task_grants(tx, task.session);
  if (const auto parent = find_task(db_, task.parent)) schedule(tx, *parent);
}

void Reminders::schedule(store::Transaction& tx, const TaskRecord& task) {
  const std::string key = std::to_string(task.id);
  if (const auto due = next_reminder(task, tx.now()); due && !task.session.empty()) {
    timers_.set(tx, {.kind = reminder_kind, .key = key, .due = *due, .deadline = true});
  } else {
    timers_.cancel(tx, reminder_kind, key);
  }
}

void Reminders::remind(store::Transaction& tx, TaskRecord task) {
  // Whatever it waits for ends in a turn, and the end of that turn sets this timer again.
  if (inbox_.has_open(task.session) || expects_wake(db_, task.session) || !next_reminder(task, tx.now())) return;
  if (task.reminders >= most_reminders) {
    return tasks_.stall(tx, task, phrases::still_owes(owed_by(task), most_reminders));
  }
  const auto woken = inbox_.add(
      tx, {.key = fmt::format("task:{}:reminder:{}", task.id, tx.now().time_since_epoch().count()),
           .agent = task.agent,
           .session = task.session,
           .reply_to = task.thread,
           .work = work::current_in(db_, task.session),
           .text = fmt::format("Your task has gone quiet and owes {}. Give it now, with the task tool or in writing. "
                               "If work is left, do that first; if you need something, ask for it.",
                               owed_by(task)),
           .kind = queue::WakeKind::task_reminder});
  if (!woken) return tasks_.stall(tx, task, woken.error().message);
  ++task.reminders;
  tasks_.save(tx, task);
}

}  // namespace crewd::crew
