// Flow: tasks and their rounds.
#include <map>

#include "crewd/base/log.hpp"
#include "crewd/base/zones.hpp"
#include "crewd/phrases/board.hpp"

#include "../records/rows.hpp"
#include "flow.hpp"
#include "folders.hpp"
#include "results.hpp"

namespace crewd::board {
namespace {

/// Those marked as recurring, or all where none is.
std::vector<SubTask> to_repeat(std::vector<SubTask> round) {
  std::erase_if(round, [](const SubTask& sub) { return sub.status == Status::cancelled; });
  if (std::ranges::find(round, Type::recurring, &SubTask::type) != round.end()) {
    std::erase_if(round, [](const SubTask& sub) { return sub.type == Type::once; });
  }
  return round;
}

SubTask copy_for_next_round(store::Database& db, const SubTask& last) {
  const auto assignee = last.chosen ? find_member(db, last.assignee) : std::nullopt;
  return {.module = last.module,
          .name = last.name,
          .description = last.description,
          .deliverable = last.deliverable,
          .acceptance = last.acceptance,
          .type = last.type,
          .priority = last.priority,
          .assignee = assignee && assignee->serves_as(Role::executor) ? assignee->id : ""};
}

}  // namespace

Result<> Flow::create(store::Transaction& tx, MainTask& task, const chat::Address& near, work::Id asked,
                      work::Id parent) {
  if (auto usable = make_folder(*config_.get()->board, ""); !usable) {
    return fail("The board's folder cannot be made; check board.root in crewd.json. {}", usable.error().message);
  }
  task.id = new_work_id(tx.db());
  const auto started = work::start(tx, {.parent = parent,
                                        .kind = work::Kind::board_task,
                                        .key = std::string(work_prefix) + task.id,
                                        .title = task.name,
                                        .agent = host_agent(*config_.get())});
  if (!started) return std::unexpected(started.error());
  task.number = crew::next_task_id(tx.db());
  task.folder = folder_name(task.name, task.id);
  task.created_at = task.round_started_at = tx.now();
  make_folder_later(tx, task.folder);
  threads_.open(tx, task, asked, near);
  save(tx, task);
  return {};
}

void Flow::make_folder_later(store::Transaction& tx, std::string folder) {
  tx.after_commit([settings = config_.get()->board, folder = std::move(folder)] {
    if (const auto made = make_folder(*settings, folder); !made) log::warn("[board] {}", made.error().message);
  });
}

void Flow::save(store::Transaction& tx, MainTask& task) {
  task.updated_at = tx.now();
  write(tx, task);
  duties_.follow(tx, task);
}

Result<> Flow::set_status(store::Transaction& tx, MainTask& task, TaskStatus status) {
  using enum TaskStatus;
  if (task.status == cancelled || (status == cancelled && task.status >= completed)) {
    return phrases::board_task_over.error(task.name, name(task.status));
  }
  // Each further plan for a running task comes through here, and changes nothing for the sub-tasks that it has.
  const bool carries_on = task.running() && status == task.status;
  std::vector<SubTask> open = carries_on ? std::vector<SubTask>() : open_subs_of(tx.db(), task.id);
  if ((status == completed || status == archived) && !open.empty()) {
    return phrases::steps_still_open.error(task.name, open.size());
  }
  // A round may have ended while the task was paused. Only a recurring one goes on from having been completed.
  const bool resumes = task.status == planning || (!task.running() && task.type == Type::recurring);
  task.status = status;
  task.wants_plan = false;
  task.trouble.clear();
  if (!task.running()) {
    task.next_round_at.reset();
    timers_.cancel(tx, round_timer, task.id);
  }
  save(tx, task);
  Duties::end_planning(tx, task.id);
  for (SubTask& sub : open) status == cancelled ? move(tx, sub, Move::cancel).value() : refresh(tx, sub, task);
  if (resumes) finish_round(tx, task);
  task = find_task(tx.db(), task.id).value();
  return {};
}

void Flow::finish_round(store::Transaction& tx, MainTask task) {
  if (!task.running() || count_open_subs(tx.db(), task.id) > 0) return;
  const auto settings = config_.get()->board;
  const std::vector<SubTask> round = round_of(tx.db(), task);
  const auto done = std::ranges::count(round, Status::done, &SubTask::status);
  if (round.empty()) return;
  if (done == 0) {
    task.trouble = phrases::every_step_cancelled(language_of(task));
    save(tx, task);
    return threads_.post(tx, task.id, task.trouble);
  }

  // A new schedule ends the same round once more.
  const Results results = task.next_round_at ? Results{} : results_of(tx.db(), *settings, round, language_of(task));
  std::string text = phrases::all_steps_done(language_of(task), done);
  const bool repeats = task.type == Type::recurring;
  if (repeats && !task.planner_makes_rounds())
    task.next_round_at = next_round_time(task, settings->between_rounds, tx.now());
  if (task.next_round_at) {
    timers_.set(tx, {.kind = round_timer, .key = task.id, .due = *task.next_round_at});
    text += phrases::round_ended(language_of(task), task.round, date_in(task, task.round_started_at),
                                 time_in(task.zone, *task.next_round_at));
  } else if (!task.planner_makes_rounds()) {
    task.status = TaskStatus::completed;
  }
  save(tx, task);
  if (settings->events.contains(config::BoardEvent::all_done)) threads_.deliver(tx, task, text, results);
}

std::vector<MainTask> Flow::misplanned(store::Database& db, Time now) const {
  std::vector<MainTask> found;
  for (MainTask& task : tasks_where(db, "next_round_at > ?", {now})) {
    const auto due = next_round_time(task, config_.get()->board->between_rounds, now);
    if (!due || due >= task.next_round_at) continue;
    task.next_round_at = due;
    found.push_back(std::move(task));
  }
  return found;
}

void Flow::start_round(store::Transaction& tx, MainTask task, work::Id asked) {
  const std::vector<SubTask> last = to_repeat(round_of(tx.db(), task));
  note_who_runs(tx, task, asked);
  ++task.round;
  task.round_started_at = tx.now();
  task.next_round_at.reset();
  timers_.cancel(tx, round_timer, task.id);
  save(tx, task);

  std::map<std::string, SubTask> copies;
  for (const SubTask& sub : last) {
    SubTask& copy = copies[sub.id] = copy_for_next_round(tx.db(), sub);
    add(tx, task, copy);
    if (const std::string rule = rule_of(tx.db(), sub.id); !rule.empty()) write_rule(tx, copy.id, rule);
  }
  for (auto& [id, copy] : copies) {
    std::vector<std::string> inputs;
    for (const SubTask& input : inputs_of(tx.db(), id)) {
      // What was done only once goes on being an input.
      if (input.status == Status::done) inputs.push_back(copies.contains(input.id) ? copies[input.id].id : input.id);
    }
    write_inputs(tx, copy.id, inputs);
    refresh(tx, copy, task);
  }
}

void Flow::add(store::Transaction& tx, MainTask& task, SubTask& sub) {
  if (task.planner_makes_rounds() && count_open_subs(tx.db(), task.id) == 0 && !round_of(tx.db(), task).empty()) {
    ++task.round;
    task.round_started_at = tx.now();
    save(tx, task);
  }
  if (task.status == TaskStatus::completed || task.next_round_at || (task.running() && !task.trouble.empty())) {
    task.status = TaskStatus::in_progress;
    task.trouble.clear();
    task.next_round_at.reset();
    timers_.cancel(tx, round_timer, task.id);
    save(tx, task);
  }
  sub.id = new_work_id(tx.db());
  sub.task = task.id;
  sub.round = task.round;
  sub.folder = fmt::format("{}/{}", task.folder, folder_name(sub.name, sub.id));
  sub.chosen = !sub.assignee.empty();
  sub.status = sub.chosen ? Status::assigned : Status::pending;
  sub.created_at = tx.now();
  make_folder_later(tx, sub.folder);
  record(tx, sub, task);
}

}  // namespace crewd::board
