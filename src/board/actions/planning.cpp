// Actions that make and change sub-tasks.
#include "request.hpp"

namespace crewd::board {
namespace {

constexpr std::size_t most_in_one_plan = 200;
constexpr std::size_t most_inputs = 200;
constexpr std::int64_t most_open_sub_tasks = 5000;
/// The tool has one schema for all its actions, so a model may send these with a plan.
constexpr std::string_view beside_a_plan =
    "action kind summary reason status content score_delta sub_task_id deliverable acceptance";

Result<> read_sub_task_fields(const Request& request, SubTask& sub) {
  request.read("description", sub.description);
  request.read("deliverable", sub.deliverable);
  request.read("acceptance", sub.acceptance);
  return all_of({request.read_name(sub.name), request.read_choice("priority", sub.priority)});
}

/// The latest of that name in the task's round, unless it was cancelled.
std::optional<SubTask> namesake(store::Database& db, const MainTask& task, std::string_view title) {
  auto found = subs_where(db, "task = ? AND round = ? AND name = ? AND +status != ? ORDER BY seq DESC LIMIT 1",
                          {task.id, task.round, title, Status::cancelled});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

/// A name is what makes creating a sub-task safe to repeat.
Result<> refuse_duplicate(store::Database& db, const MainTask& task, const SubTask& sub) {
  const auto same = namesake(db, task, sub.name);
  if (!same || same->id == sub.id || (same->finished() && task.type == Type::once)) return {};
  return fail(R"(This task already has "{}", as {}.{})", same->name, same->id,
              same->finished() ? " The board starts the next round by itself." : "");
}

Result<> read_inputs(const Request& request, SubTask& sub) {
  if (!request.has("after")) return {};
  const MainTask task = find_task(request.db(), sub.task).value();
  const std::vector<std::string> listed = texts_at(request.arguments, "after");
  if (listed.size() > most_inputs) return fail("A sub-task has at most {} inputs.", most_inputs);
  std::vector<std::string> inputs;
  for (const std::string& called : listed) {
    auto input = namesake(request.db(), task, trim(called));
    if (const auto by_id = sub_task_called(request.db(), called); by_id && !input) input = *by_id;
    if (!input || input->task != task.id || input->status == Status::cancelled) {
      return fail(R"("{}" comes after "{}", but this task has no such sub-task.)", sub.name, excerpt(called, 80));
    }
    inputs.push_back(input->id);
  }
  return request.flow.set_inputs(request.tx, sub, inputs);
}

Result<> read_module(const Request& request, const MainTask& task, SubTask& sub) {
  sub.module = request.text("module_id");
  const std::vector<Module> modules = modules_of(request.db(), task.id);
  if (sub.module.empty() || std::ranges::find(modules, sub.module, &Module::id) != modules.end()) return {};
  return fail(R"(This task has no module "{}".)", excerpt(sub.module, 80));
}

Result<> has_room_for_more(const Request& request, const MainTask& task) {
  if (task.status > TaskStatus::completed) return fail(R"("{}" is {}.)", task.name, name(task.status));
  if (request.actor.hops > request.config.limits.hops) {
    return fail("Agents have woken each other {} times with no person taking part, which is the limit (limits.hops).",
                request.config.limits.hops);
  }
  // A new sub-task opens it again.
  if (task.status == TaskStatus::completed) return has_room_for_task(request);
  if (count_open_subs(request.db(), task.id) < most_open_sub_tasks) return {};
  return fail("A task has at most {} open sub-tasks.", most_open_sub_tasks);
}

/// Without its inputs, which may name sub-tasks that come later in a plan.
Result<SubTask> create_sub_task(const Request& request, MainTask& task) {
  CREWD_TRY(const auto& assignee, request.executor("assigned_agent"));
  SubTask sub{.type = task.type, .assignee = assignee, .hops = request.actor.hops};
  CREWD_TRY(all_of({has_room_for_more(request, task), read_sub_task_fields(request, sub),
                    request.read_choice("type", sub.type), read_module(request, task, sub),
                    refuse_duplicate(request.db(), task, sub)}));
  request.flow.add(request.tx, task, sub);
  return sub;
}

Result<MainTask> task_to_plan(const Request& request) {
  if (request.has("task_id")) {
    auto task = request.task();
    if (!task) return task;
    CREWD_TRY(read_recurrence(request, *task));
    return task;
  }
  CREWD_TRY(const auto& made, create_task(request));
  return find_task(request.db(), text_at(made, "id")).value();
}

Result<SubTask> create_planned(const Request& entry, MainTask& task) {
  CREWD_TRY(refuse_unknown_fields("add_sub_task", entry.arguments));
  const auto bad = bad_fields("add_sub_task", entry.arguments);
  return bad.empty() ? create_sub_task(entry, task) : fail("{}", bad.front().message);
}

Result<std::vector<SubTask>> create_all(const Request& request, MainTask& task, const std::vector<Json>& entries) {
  const auto request_for = [&](const Json& entry) {
    return Request{request.tx, request.flow, request.config, request.actor, entry};
  };
  std::vector<SubTask> subs;
  for (Json entry : entries) {
    entry["task_id"] = task.id;
    auto sub = create_planned(request_for(entry), task);
    if (!sub) return fail("Sub-task {}: {}", subs.size() + 1, sub.error().message);
    subs.push_back(std::move(*sub));
  }
  for (std::size_t i = 0; i < subs.size(); ++i) {
    CREWD_TRY(read_inputs(request_for(entries[i]), subs[i]));
  }
  return subs;
}

}  // namespace

Result<Json> plan_task(const Request& request) {
  const std::vector<Json>& entries = array_at(request.arguments, "sub_tasks");
  if (entries.empty() || entries.size() > most_in_one_plan) {
    return fail("A plan has 1 to {} sub_tasks. Plan the same task_id again to add more.", most_in_one_plan);
  }
  if (const Result<> known = refuse_unknown_fields("plan", request.arguments, beside_a_plan); !known) {
    return fail("{} An executor is named in each sub-task, as assigned_agent.", known.error().message);
  }
  CREWD_TRY(auto&& task, task_to_plan(request));
  CREWD_TRY(const auto& subs, create_all(request, task, entries));
  request.flow.set_status(request.tx, task, task.running() ? task.status : TaskStatus::active).value();
  Json planned = task;
  planned["sub_tasks"] = subs;
  return planned;
}

Result<Json> add_sub_task(const Request& request) {
  CREWD_TRY(auto&& task, request.task());
  CREWD_TRY(auto&& sub, create_sub_task(request, task));
  CREWD_TRY(read_inputs(request, sub));
  return Json(sub);
}

Result<Json> edit_sub_task(const Request& request) {
  CREWD_TRY(auto&& sub, request.sub_task());
  if (sub.status > Status::assigned && sub.status != Status::blocked) {
    return fail(R"("{}" cannot be edited: its status is {}, not pending, assigned or blocked.)", sub.name,
                name(sub.status));
  }
  const MainTask task = find_task(request.db(), sub.task).value();
  CREWD_TRY(all_of(
      {read_sub_task_fields(request, sub), refuse_duplicate(request.db(), task, sub), read_inputs(request, sub)}));
  sub.updated_at = request.tx.now();
  write(request.tx, sub);
  return Json(sub);
}

Result<Json> reassign_sub_task(const Request& request) {
  CREWD_TRY(auto&& sub, request.sub_task());
  CREWD_TRY(const auto& assignee, request.executor("agent_id"));
  if (assignee.empty()) return fail("agent_id must name an executor.");
  sub.assignee = assignee;
  sub.chosen = true;
  sub.hops = request.actor.hops;
  if (!request.actor.member) sub.rescues = 0;
  log_work(request, sub, LogAction::plan, request.text("reason"));
  return after_move(request, sub, Move::reassign);
}

}  // namespace crewd::board
