// Actions on whole tasks.
#include "crewd/intake/zones.hpp"
#include "crewd/phrases/board.hpp"

#include "request.hpp"

namespace crewd::board {
namespace {

constexpr std::int64_t most_open_tasks = 1000;
constexpr std::size_t most_modules = 200;

Result<> read_task_fields(const Request& request, MainTask& task) {
  request.read("description", task.description);
  return all_of({request.read_name(task.name), read_recurrence(request, task)});
}

Result<Json> with_status(const Request& request, TaskStatus status) {
  CREWD_TRY(auto&& task, request.task());
  if (task.status >= TaskStatus::completed && status < TaskStatus::completed) {
    CREWD_TRY(has_room_for_task(request));
  }
  CREWD_TRY(request.flow.set_status(request.tx, task, status));
  return Json(task);
}

Result<Json> plan_again(const Request& request) {
  CREWD_TRY(auto&& task, request.task());
  if (request.actor.member || (task.trouble.empty() && task.status != TaskStatus::planning)) {
    return phrases::retry_usage.error();
  }
  if (const std::string answer = request.text("reason"); !answer.empty())
    task.description = trim(fmt::format("{}\n\n{}\nA person answered: {}", task.description, task.trouble, answer));
  task.wants_plan = true;
  task.trouble.clear();
  request.flow.save(request.tx, task);
  return Json(task);
}

}  // namespace

Result<> has_room_for_task(const Request& request) {
  const auto open = request.db().integer("SELECT count(*) FROM board_tasks WHERE status < ?", {TaskStatus::completed});
  if (open < most_open_tasks) return {};
  return phrases::board_is_full.error(most_open_tasks);
}

Result<> read_recurrence(const Request& request, MainTask& task) {
  Type asked = request.text("schedule").empty() ? Type::once : Type::recurring;
  CREWD_TRY(request.read_choice("type", asked));
  if (asked == Type::recurring) task.type = asked;
  request.read("schedule", task.schedule);
  request.read("timezone", task.zone);
  if (task.schedule.empty()) return {};
  if (task.zone.empty() && request.has("schedule")) task.zone = intake::zone_of(request.db(), request.config);
  if (task.type != Type::recurring) return fail("Only a recurring task can have a schedule.");
  return schedules::check(schedule_of(task), request.tx.now());
}

Result<Json> create_task(const Request& request) {
  MainTask task{.wants_plan = !request.actor.member};
  CREWD_TRY(all_of({read_task_fields(request, task), has_room_for_task(request)}));
  // A duty is cancelled when its own task moves on, which must not end the new one.
  const work::Id parent = is_duty_session(request.actor.session) ? 0 : request.actor.work;
  CREWD_TRY(request.flow.create(request.tx, task, request.actor.near, request.actor.work, parent));
  return Json(task);
}

Result<Json> edit_task(const Request& request) {
  CREWD_TRY(auto&& task, request.task());
  if (task.status >= TaskStatus::completed) {
    return fail(R"("{}" is {}, so it cannot be edited.)", task.name, name(task.status));
  }
  CREWD_TRY(read_task_fields(request, task));
  request.flow.save(request.tx, task);
  if ((task.next_round_at || task.by_planner) && (request.has("schedule") || request.has("timezone"))) {
    request.flow.finish_round(request.tx, task);
  }
  return Json(find_task(request.db(), task.id).value());
}

Result<Json> set_task_status(const Request& request) {
  const auto status = named<TaskStatus>("status", request.text("status"));
  if (!status) return std::unexpected(status.error());
  if (status == TaskStatus::cancelled) return fail("A task is cancelled with cancel, not by setting its status.");
  return with_status(request, *status);
}

Result<Json> add_module(const Request& request) {
  CREWD_TRY(const auto& task, request.task());
  Module module{.id = new_id(), .task = task.id, .description = request.text("description")};
  CREWD_TRY(request.read_name(module.name));
  if (modules_of(request.db(), task.id).size() >= most_modules) {
    return fail("A task has at most {} modules.", most_modules);
  }
  write(request.tx, module);
  return Json(module);
}

Result<Json> set_rule(const Request& request) {
  std::string scope;
  if (request.has("sub_task_id")) {
    CREWD_TRY(const auto& sub, request.sub_task());
    scope = sub.id;
  } else if (request.has("task_id")) {
    CREWD_TRY(const auto& task, request.task());
    scope = task.id;
  } else if (request.actor.member) {
    return fail("Give a task_id or a sub_task_id. Only a person sets the global rule.");
  }
  write_rule(request.tx, scope, request.text("content"));
  return Json{{"id", scope}, {"content", request.text("content")}};
}

Result<Json> cancel_either(const Request& request) {
  if (!request.has("sub_task_id")) return with_status(request, TaskStatus::cancelled);
  CREWD_TRY(auto&& sub, request.sub_task());
  return after_move(request, sub, Move::cancel);
}

Result<Json> retry_either(const Request& request) {
  if (!request.has("sub_task_id")) return plan_again(request);
  CREWD_TRY(auto&& sub, request.sub_task());
  sub.hops = request.actor.hops;
  if (!request.actor.member) sub.rescues = 0;
  // Its assignee may have left while it was blocked.
  const auto assignee = find_member(request.db(), sub.assignee);
  if (!sub.submitted && assignee && !assignee->serves_as(Role::executor)) sub.assignee.clear();
  log_work(request, sub, LogAction::plan, request.text("reason"));
  return after_move(request, sub, Move::retry);
}

Result<Json> run_round(const Request& request) {
  CREWD_TRY(const auto& task, request.task());
  if (task.type != Type::recurring) return phrases::not_recurring.error(task.name);
  if (!task.running()) return phrases::not_active.error(task.name, name(task.status));
  if (task.planner_makes_rounds()) return phrases::rounds_by_planner.error(task.name);
  if (!task.next_round_at) return phrases::round_under_way.error(task.round, task.name);
  request.flow.start_round(request.tx, task, request.actor.work);
  return Json(find_task(request.db(), task.id).value());
}

}  // namespace crewd::board
