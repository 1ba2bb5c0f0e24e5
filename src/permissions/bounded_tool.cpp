#include "crewd/permissions/bounded_tool.hpp"

#include <algorithm>

#include <unistd.h>

#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/permissions/remotes.hpp"

namespace crewd::permissions {
namespace {

/// A new folder named with a dot could be one that the user's programs take settings from.
Result<> may_create(const fs::path& folder, const fs::path& home) {
  std::error_code ignored;
  if (std::ranges::any_of(is_within(folder, home) ? folder.lexically_relative(home) : folder,
                          [](const fs::path& name) { return name.native().starts_with('.'); }))
    return fail("{} does not exist, and no folder with a dot before a name can be created.", folder.string());
  fs::path above = folder;
  while (!fs::exists(fs::symlink_status(above, ignored)) && above.has_relative_path()) above = above.parent_path();
  if (!fs::is_directory(above, ignored))
    return fail("{} is not a folder. Ask for the one that holds it.", above.string());
  if (::access(above.c_str(), W_OK) != 0) return fail("{} does not exist, and cannot be created.", folder.string());
  return {};
}

Request folder_request(const fs::path& folder, Access access) {
  if (access == Access::read)
    return {.summary = "read a folder for this task", .action = folder, .always = Allowance{read_allowance, folder}};
  std::error_code ignored;
  const std::string remotes = join(remote_hosts(folder), ", ");
  return {
      .summary = fmt::format("{}read and write a folder for this task{}", fs::exists(folder, ignored) ? "" : "create, ",
                             remotes.empty() ? "" : ", and reach its git remotes at " + remotes),
      .action = folder,
      .always = Allowance{folder_allowance, folder}};
}

}  // namespace

Result<fs::path> folder_to_grant(const Boundary& boundary, std::string_view written, Access access) {
  Result<fs::path> folder = boundary.locate(written);
  if (!folder) return folder;
  if (const Folder* around = boundary.holder(*folder)) {
    if (around->access == Access::hidden) return std::unexpected(boundary.resolve(written, Access::read).error());
    if (around->access >= access || !around->is_granted) return fs::path();
  }
  if (is_too_much_to_grant(boundary, *folder))
    return fail("{} is too much to grant. Ask for the one project's folder that you need.", folder->string());
  std::error_code ignored;
  if (fs::is_directory(*folder, ignored)) return folder;
  if (access == Access::read) return fail("{} is not a folder. Ask for one that exists.", folder->string());
  CREWD_TRY(may_create(*folder, boundary.locate("~").value_or("")));
  return folder;
}

Task<agent::ToolResult> BoundedTool::act(const agent::Call& call, const Boundary& boundary) {
  const std::optional<StandIn> other = boundaries_.stand_in(call);
  if (!other || other->files.empty()) co_return co_await run_within(call, boundary);
  for (const std::string& file : other->files) {
    const Result<Place> place = boundary.resolve(file, changes_files() ? Access::write : Access::read);
    if (!place) co_return agent::ToolResult::error(place.error().message);
  }
  co_return co_await other->act();
}

Task<agent::ToolResult> BoundedTool::run_watched(const agent::Call& call, const Boundary& boundary) {
  ChangeWatcher* watcher = boundaries_.watcher;
  if (!changes_files()) co_return co_await act(call, boundary);
  const Result<fs::path> only = boundary.locate(path_changed_by(call.arguments));
  if (!only || is_within(*only, boundary.task_folder())) std::ignore = make_private_folder(boundary.task_folder());
  if (only && boundaries_.guard) {
    const Result<> free = co_await boundaries_.guard(call, boundary, {*only});
    if (!free) co_return agent::ToolResult::error(free.error().message);
  }
  if (!watcher) co_return co_await act(call, boundary);
  std::vector<fs::path> folders;
  for (const Folder& folder : boundary.folders()) {
    if (folder.access == Access::write && (!only || boundary.holder(*only) == &folder)) folders.push_back(folder.path);
  }
  co_await watcher->before_change(call.turn, boundary, std::move(folders));
  agent::ToolResult result = co_await act(call, boundary);
  watcher->after_change(call.turn);
  co_return result;
}

Task<agent::ToolResult> BoundedTool::run(const agent::Call& call) {
  Boundary boundary = boundaries_.of(call.turn);
  const std::string& wanted = text_at(call.arguments, "folder");
  const Access access = flag_at(call.arguments, "readOnly") ? Access::read : Access::write;
  const Result<fs::path> folder = wanted.empty() ? fs::path() : folder_to_grant(boundary, wanted, access);
  if (!folder) co_return agent::ToolResult::error(folder.error().message);
  if (folder->empty()) co_return co_await run_watched(call, boundary);

  if (autonomy_of(call.turn).workspace_only) {
    co_return agent::ToolResult::error("No folder can be granted to you: tools.fs.workspaceOnly is set.");
  }
  Request request = folder_request(*folder, access);
  request.tool = spec_.name;
  request.reason = text_at(call.arguments, "reason");
  if (boundaries_.watcher && access == Access::write) {
    const std::string caveat = co_await boundaries_.watcher->caveat(boundary, *folder);
    if (!caveat.empty()) request.action += "\n# " + caveat;
  }
  boundary.grant(*folder, access);
  co_return co_await ask_for(call, boundary, std::move(request));
}

/// Approval adds the grant, so the call that is then run finds the folder inside its boundary.
Task<agent::ToolResult> BoundedTool::ask_for(const agent::Call& call, const Boundary& /*granted*/, Request folder) {
  std::optional<agent::ToolResult> held = co_await approvals_.clear(call, std::move(folder));
  co_return held ? std::move(*held) : agent::ToolResult::error("The folder's grant has been revoked.");
}

}  // namespace crewd::permissions
