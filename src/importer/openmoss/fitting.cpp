// Where OpenMOSS's records do not fit the board as they are.
#include "../source.hpp"
#include "installation.hpp"

namespace crewd::importer::moss {
namespace {

using board::MainTask;
using board::Status;
using board::SubTask;
using board::TaskStatus;
using Steps = std::vector<SubTask*>;

constexpr std::size_t short_id_length = 6;

std::map<std::string, Steps> steps_by_task(board::Arrivals& records) {
  std::map<std::string, Steps> steps;
  for (SubTask& sub : records.sub_tasks) steps[sub.task].push_back(&sub);
  return steps;
}

/// A round begins with a sub-task that was added when all before it were finished.
void number_rounds(const Steps& steps) {
  int round = 0;
  Time busy_until = Time::min();
  for (SubTask* sub : steps) {
    if (sub->created_at >= busy_until) ++round;
    sub->round = round;
    busy_until = std::max(busy_until, sub->finished() ? sub->completed_at.value_or(sub->updated_at) : Time::max());
  }
}

void fit_step(SubTask& sub) {
  // Deleting an agent takes it off its sub-tasks, and leaves their status.
  const bool needs_assignee =
      sub.status == Status::assigned || sub.status == Status::in_progress || sub.status == Status::rework;
  if (needs_assignee && sub.assignee.empty()) sub.status = Status::pending;
  if (sub.status == Status::blocked) sub.note = "It was blocked in OpenMOSS; its log may say why.";
}

void fit_task(MainTask& task, const Steps& steps, Warnings& warnings) {
  const auto warn = [&](std::string_view text) {
    warnings.push_back(
        fmt::format(R"(Task {} "{}" {})", task.id.substr(0, short_id_length), excerpt(task.name, 80), text));
  };
  const auto open = std::ranges::count_if(steps, [](const SubTask* sub) { return !sub->finished(); });
  const bool has_begun = std::ranges::any_of(
      steps, [](const SubTask* sub) { return sub->status > Status::assigned && sub->status != Status::cancelled; });
  if (task.status >= TaskStatus::completed && open > 0) {
    warn(fmt::format("is {}, so its open sub-tasks ({}) are cancelled.", name(task.status), open));
    for (SubTask* sub : steps) sub->status = sub->finished() ? sub->status : Status::cancelled;
  } else if (task.status == TaskStatus::planning && has_begun) {
    task.status = TaskStatus::in_progress;
  } else if (task.status == TaskStatus::planning && open > 0) {
    warn("is still in planning. Here its sub-tasks wait until it is made active.");
  }
}

/// Agents named the folders, each in its own way, but all end in the short id.
std::map<std::string, std::string> folders_by_short_id(const fs::path& parent) {
  std::map<std::string, std::string> folders;
  for (const fs::path& entry : entries_of(parent)) {
    const std::string name = entry.filename();
    std::error_code absent;
    if (name.contains('_') && is_utf8(name) && fs::is_directory(fs::symlink_status(entry, absent)))
      folders.emplace(name.substr(name.rfind('_') + 1), name);
  }
  return folders;
}

}  // namespace

void fit_to_board(board::Arrivals& records, Warnings& warnings) {
  for (SubTask& sub : records.sub_tasks) fit_step(sub);
  auto steps = steps_by_task(records);
  for (MainTask& task : records.tasks) {
    fit_task(task, steps[task.id], warnings);
    if (task.by_planner) number_rounds(steps[task.id]);
  }
}

void find_folders(board::Arrivals& records, const fs::path& tasks) {
  auto steps = steps_by_task(records);
  auto folders = folders_by_short_id(tasks);
  for (MainTask& task : records.tasks) {
    task.folder = folders[task.id.substr(0, short_id_length)];
    if (task.folder.empty()) continue;
    auto below = folders_by_short_id(tasks / task.folder);
    for (SubTask* sub : steps[task.id]) sub->folder = below[sub->id.substr(0, short_id_length)];
  }
}

}  // namespace crewd::importer::moss
