#include "crewd/board/arrivals.hpp"

#include <set>

#include "../records/rows.hpp"
#include "flow.hpp"
#include "folders.hpp"

namespace crewd::board {
namespace {

void take_in_task(store::Transaction& tx, const config::Snapshot& config, MainTask task) {
  if (auto known = find_task(tx.db(), task.id)) {
    known->name = task.name;
    known->description = task.description;
    known->status = task.status;
    known->updated_at = task.updated_at;
    return write(tx, *known);
  }
  work::start(tx, {.kind = work::Kind::board_task,
                   .key = std::string(work_prefix) + task.id,
                   .title = task.name,
                   .agent = host_agent(config)})
      .value();
  task.number = crew::next_task_id(tx.db());
  if (task.folder.empty()) task.folder = folder_name(task.name, task.id);
  write(tx, task);
}

void take_in_sub_task(store::Transaction& tx, SubTask sub) {
  MainTask task = find_task(tx.db(), sub.task).value();
  if (const auto known = find_sub_task(tx.db(), sub.id)) {
    sub.folder = known->folder;
    sub.round = known->round;
  } else {
    sub.folder = fmt::format("{}/{}", task.folder, sub.folder.empty() ? folder_name(sub.name, sub.id) : sub.folder);
    // Rounds may have gone on here since the last arrivals.
    if (!sub.finished()) sub.round = std::max(sub.round, task.round);
  }
  write(tx, sub);
  if (sub.round <= task.round) return;
  task.round = sub.round;
  task.round_started_at = sub.created_at;
  write(tx, task);
}

/// A task that has been changed on both boards may have ended on one, and gained sub-tasks on the other.
void reconcile(store::Transaction& tx, queue::Timers& timers, MainTask task) {
  std::vector<SubTask> open = open_subs_of(tx.db(), task.id);
  const bool cancelled = task.status == TaskStatus::cancelled;
  if (!open.empty() && !cancelled && task.status >= TaskStatus::completed) task.status = TaskStatus::in_progress;
  if (!open.empty() || !task.running()) {
    task.next_round_at.reset();
    timers.cancel(tx, round_timer, task.id);
  }
  write(tx, task);
  for (SubTask& sub : open) {
    if (cancelled) sub.status = Status::cancelled;
    sub.ready = may_start(tx.db(), sub, task);
    write(tx, sub);
  }
  const bool is_open = task.status < TaskStatus::completed;
  work::set_state(tx, work::find_named(tx.db(), std::string(work_prefix) + task.id).value().id,
                  is_open     ? work::State::open
                  : cancelled ? work::State::cancelled
                              : work::State::done);
  if (is_open) timers.set(tx, {.kind = arrival_timer, .key = task.id, .due = tx.now()});
}

}  // namespace

void take_in(store::Transaction& tx, queue::Timers& timers, const config::Snapshot& config, const Arrivals& arrivals) {
  std::set<std::string> touched;
  for (const KeyHolder& member : arrivals.members) write(tx, member);
  for (const MainTask& task : arrivals.tasks) {
    take_in_task(tx, config, task);
    touched.insert(task.id);
  }
  for (const Module& module : arrivals.modules) write(tx, module);
  for (const SubTask& sub : arrivals.sub_tasks) {
    take_in_sub_task(tx, sub);
    touched.insert(sub.task);
  }
  for (const Review& review : arrivals.reviews) write(tx, review);
  for (const Reward& reward : arrivals.rewards) write(tx, reward);
  for (const Log& log : arrivals.logs) write(tx, log);
  for (const Rule& rule : arrivals.rules) write_rule(tx, rule.id, rule.content);
  for (const std::string& id : touched) reconcile(tx, timers, find_task(tx.db(), id).value());
}

bool is_in_hand(store::Database& db, std::string_view id) {
  return db.integer("SELECT count(*) FROM open_duties WHERE ? IN (task, sub)", {id}) > 0;
}

void Flow::take_up(store::Transaction& tx, MainTask task) {
  if (task.status >= TaskStatus::completed) return;
  if (task.thread.conversation.empty()) {
    threads_.open(tx, task, 0, {});
    write(tx, task);
  }
  make_folder_later(tx, task.folder);
  for (const SubTask& sub : open_subs_of(tx.db(), task.id)) {
    make_folder_later(tx, sub.folder);
    watch(tx, sub);
  }
}

}  // namespace crewd::board
