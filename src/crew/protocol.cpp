#include "crewd/crew/protocol.hpp"

#include "crewd/base/text.hpp"
#include "crewd/phrases/commands.hpp"
#include "crewd/phrases/stopping.hpp"
#include "crewd/phrases/tasks.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/work/language.hpp"

#include "tasks/protocol_observer.hpp"
#include "tasks/records.hpp"
#include "tasks/task_tool.hpp"

namespace crewd::crew {
namespace {

std::string describe_task(store::Database& db, const TaskRecord& task, chat::Language in) {
  const auto state_of = [in](const TaskRecord& each) {
    return phrases::retell(in, replace_all(name(each.state), "_", " "));
  };
  std::string text = phrases::task_is(in, name(task.type), task.title, task.tid, state_of(task), task.note);
  if (const auto owed = missing(task); task.under_way() && !owed.empty())
    text += "\n" + phrases::task_needs(join(owed, " and "));
  for (const TaskRecord& child : open_children(db, task.id)) {
    text += phrases::task_is_with(in, child.agent, child.title, state_of(child));
  }
  return text;
}

}  // namespace

Protocol::Protocol(const Needs& needs) : parts_(std::make_unique<Parts>(needs)) {
  needs.tools.add(make_task_tool(needs.tasks, parts_->steps, parts_->moderator, needs.outbox, parts_->overview));
  needs.tools.add(make_delegate_tool(parts_->delegations));
  needs.tasks.on_saved([this](store::Transaction& tx, const TaskRecord& task) {
    if (task.type != TaskType::query) tx.after_commit([this, agent = task.agent] { parts_->lists.refresh(agent); });
  });
}

Protocol::~Protocol() = default;

agent::TurnObserver& Protocol::observer() { return *parts_; }

void Protocol::follow(permissions::Audit& audit, permissions::Boundaries& boundaries) {
  audit.on_recorded([this](store::Transaction& tx, const agent::Turn& turn, const permissions::Action& action) {
    // That is the owner's doing, and has its own record.
    if (action.tool == "remember") return;
    // What a sub-agent does is part of the task of whoever spawned it.
    agent::Turn responsible = turn;
    auto above = work::find(tx.db(), turn.first().work);
    while (above && above->kind == work::Kind::subagent) above = work::find(tx.db(), above->parent);
    if (auto spawner =
            above && turn.session.is_subagent() ? agent::find_session(tx.db(), above->session) : std::nullopt) {
      responsible.wakes.front().work = above->id;
      // The sub-agent posts nothing, but the task needs its thread, where it is reminded.
      if (same_place(turn.reply_to(), spawner->address)) responsible.wakes.front().quiet = false;
      responsible.session = std::move(*spawner);
    }
    parts_->steps.owe_closeout(tx, task_of(tx, responsible));
  });
  boundaries.extend([this](const agent::Turn& turn, permissions::Boundary& boundary) {
    parts_->moderator.share_folder(turn, boundary);
  });
}

void Protocol::follow(tools::Messaging& messaging) {
  messaging.on_post(std::bind_front(&Parts::posting, parts_.get()));
  messaging.on_handoff(std::bind_front(&Parts::handing_off, parts_.get()));
  messaging.on_answer([this](auto& /*tx*/, const auto& turn, auto& answer) { parts_->answering(turn, answer); });
}

void Protocol::follow(WaitingSource waiting) { parts_->overview.waiting = std::move(waiting); }

void Protocol::add_commands(intake::Commands& commands) {
  const auto run = [this](store::Transaction& tx, const intake::Invocation& asked) -> std::string {
    auto task = latest_task(tx.db(), asked.wake.session);
    if (!task) task = task_in_thread(tx.db(), asked.wake.reply_to);
    const bool cancels = equal_ignoring_case(asked.argument, "cancel");
    if (cancels && !(task && task->under_way())) {
      const bool waited = expects_wake(tx.db(), asked.wake.session);
      const auto stopped = parts_->runner.stop_thread(tx, asked.wake.reply_to, asked.wake.session);
      if (waited || stopped.here || !stopped.beneath.empty()) return phrases::no_task_stopped(asked.language);
    }
    if (!task) return phrases::plain_question(asked.language);
    if (asked.argument.empty()) return describe_task(tx.db(), *task, asked.language);
    if (!cancels) return phrases::task_usage(asked.language);
    const auto cancelled = cancel(tx, task->id);
    if (!cancelled) return cancelled.error().message;
    // A delegate's thread is told however its task is cancelled.
    return task->parent != 0 ? "" : phrases::task_cancelled(work::language_of(tx.db(), task->work), task->title);
  };
  commands.add({.name = "task", .usage = "[cancel]", .summary = phrases::task_does, .run = run});
}

void Protocol::start() { parts_->lists.refresh_all(); }

Task<> Protocol::follow_config() {
  Parts& parts = *parts_;
  if (parts.orphans.find(parts.db, *parts.config.get()).empty() && parts.moderator.deserted().empty()) co_return;
  co_await parts.writer.commit([&parts](store::Transaction& tx) {
    for (TaskRecord& task : parts.orphans.find(parts.db, *parts.config.get())) parts.orphans.stall(tx, std::move(task));
    parts.moderator.pause_deserted(tx);
  });
}

Result<> Protocol::cancel(store::Transaction& tx, std::int64_t id) {
  auto task = find_task(tx.db(), id);
  if (!task) return fail("There is no task {}. `crewd tasks` lists them.", id);
  if (!task->under_way()) return phrases::task_is_over.error(name(task->state));
  const std::string why = phrases::person_cancelled();
  if (task->parent != 0 || routing::SessionKey(task->session).agent().empty()) {
    parts_->delegations.cancel(tx, *task, why);
    parts_->reports.cancelled(tx, find_task(tx.db(), id).value());
    return {};
  }
  task->state = TaskState::cancelled;
  task->note = why;
  parts_->tasks.save(tx, *task);
  parts_->runner.stop_work(tx, work::begun_in(tx.db(), task->session, task->work), why);
  // It may also have delegated while it answered a report on earlier work.
  for (const TaskRecord& child : open_children(tx.db(), id)) parts_->delegations.cancel(tx, child, why);
  return {};
}

}  // namespace crewd::crew
