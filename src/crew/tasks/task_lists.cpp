#include "task_lists.hpp"

#include <algorithm>

#include "crewd/base/files.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"

#include "records.hpp"

namespace crewd::crew {
namespace {

constexpr const char* task_list_file = "TASKS.md";
constexpr std::size_t largest_task_list = std::size_t{4} << 20;
constexpr int most_listed_tasks = 200;
constexpr Duration idle_check = 200ms;
constexpr Duration longest_list_delay = 30s;

std::string table_cell(std::string_view text) {
  return replace_all(replace_all(excerpt(text, 160), "|", "/"), "<!--", "");
}

std::string task_table(std::span<const TaskRecord> tasks, std::size_t withheld) {
  std::string table =
      "## Open tasks (kept by crewd)\n\n| id | type | objective | status | next_action | owes |\n"
      "|---|---|---|---|---|---|\n";
  for (const TaskRecord& task : tasks) {
    table += fmt::format("| {} | {} | {} | {} | {} | {} |\n", table_cell(task.tid), name(task.type),
                         table_cell(task.objective.empty() ? task.title : task.objective), name(task.state),
                         table_cell(task.next_action), join(missing(task), ", "));
  }
  if (withheld > 0) table += fmt::format("\nNot listed, as they are in private conversations: {}.\n", withheld);
  return table;
}

Result<> update_task_list(const fs::path& workspace, std::string_view agent, std::span<const TaskRecord> tasks,
                          std::size_t withheld) {
  std::error_code ignored;
  const bool exists = fs::exists(fs::symlink_status(workspace / task_list_file, ignored));
  // Through a link, the agent's words would reach its role files with no record.
  CREWD_TRY(const auto& before,
            exists ? read_beneath(workspace, task_list_file, largest_task_list, Links::refused) : std::string());
  if (before.contains('\0') || !is_utf8(before)) return fail("it is not UTF-8 text; save it as UTF-8");
  const std::string after = with_task_list(before, agent, tasks, withheld);
  return after == before ? Result<>() : write_beneath(workspace, task_list_file, after, Links::refused);
}

}  // namespace

std::string with_task_list(std::string_view file, std::string_view agent, std::span<const TaskRecord> tasks,
                           std::size_t withheld) {
  const std::string_view newline = file.contains("\r\n") ? "\r\n" : "\n";
  const std::string opening = fmt::format("<!-- crewd: tasks of {} -->", agent);
  constexpr std::string_view closing = "<!-- crewd: end -->";
  const std::string block =
      tasks.empty() && withheld == 0
          ? ""
          : replace_all(fmt::format("{}\n{}{}\n", opening, task_table(tasks, withheld), closing), "\n", newline);

  // With the last opening mark, an earlier one that has lost its end swallows nothing.
  const std::size_t begin = file.rfind(opening);
  const std::size_t end = file.find(closing, begin);
  if (end == std::string_view::npos) {
    const std::string gap = fmt::format("{}{}", newline, newline);
    const bool apart = file.empty() || block.empty() || file.ends_with(gap);
    return fmt::format("{}{}{}", file, apart ? "" : file.ends_with('\n') ? newline : gap, block);
  }
  std::string_view after = file.substr(end + closing.size());
  if (after.starts_with(newline)) after.remove_prefix(newline.size());
  return fmt::format("{}{}{}", file.substr(0, begin), block, after);
}

void TaskLists::refresh(const std::string& agent) {
  stale_.insert(agent);
  if (refreshing_.insert(agent).second) scope_.spawn("task list", keep_fresh(agent));
}

void TaskLists::refresh_all() {
  for (const config::Agent& agent : config_.get()->agents) {
    if (has_had_tasks(writer_.db(), agent.id)) refresh(agent.id);
  }
}

bool TaskLists::is_working(std::string_view agent) const {
  return std::ranges::any_of(runner_.running(), [&](const auto& each) {
    return each.second.turn && each.second.turn->session.agent == agent;
  });
}

Task<> TaskLists::keep_fresh(std::string agent) {
  const Finally done([&] { refreshing_.erase(agent); });
  while (stale_.contains(agent)) {
    // The agent edits this file too, so the safest moment is between its turns.
    for (Duration waited{}; waited < longest_list_delay && is_working(agent); waited += idle_check) {
      co_await clock_.sleep(idle_check);
    }
    stale_.erase(agent);
    const auto config = config_.get();
    const config::Agent* owner = config->find_agent(agent);
    if (owner == nullptr) break;
    std::vector<TaskRecord> tasks;
    std::size_t withheld = 0;
    co_await writer_.commit([&](store::Transaction& tx) {
      tasks = tasks_to_show(tx.db(), agent, most_listed_tasks);
      withheld = std::erase_if(tasks, [&](const TaskRecord& task) {
        return !audiences_.may_keep(tx, task.work) || !audiences_.may_keep(tx, work::current_in(tx.db(), task.session));
      });
    });
    auto updated = co_await offload([&] { return update_task_list(owner->workspace, agent, tasks, withheld); });
    if (!updated) log::warn("[crew] {}'s TASKS.md was left as it is: {}", agent, updated.error().message);
  }
}

}  // namespace crewd::crew
