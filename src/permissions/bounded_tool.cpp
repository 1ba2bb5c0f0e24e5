#include "crewd/permissions/bounded_tool.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/permissions/remotes.hpp"

namespace crewd::permissions {
namespace {

constexpr std::array never_granted{"/proc", "/sys", "/dev", "/run", "/var/run"};

}  // namespace

Result<fs::path> folder_to_grant(const Boundary& boundary, std::string_view written) {
  Result<fs::path> folder = boundary.locate(written);
  if (!folder) return folder;
  if (const Folder* around = boundary.holder(*folder)) {
    if (around->access != Access::hidden) return fs::path();
    return std::unexpected(boundary.resolve(written, Access::read).error());
  }
  if (is_within(boundary.locate("~").value_or(""), *folder) ||
      std::ranges::any_of(never_granted, [&](const char* system) { return is_within(*folder, system); })) {
    return fail("{} is too much to grant. Ask for the one project's folder that you need.", folder->string());
  }
  std::error_code ignored;
  if (!fs::is_directory(*folder, ignored))
    return fail("{} is not a folder. Ask for one that exists.", folder->string());
  return folder;
}

Task<agent::ToolResult> BoundedTool::run_watched(const agent::Call& call, const Boundary& boundary) {
  ChangeWatcher* watcher = boundaries_.watcher;
  if (!watcher || !changes_files()) co_return co_await run_within(call, boundary);
  const Result<fs::path> only = boundary.locate(path_changed_by(call.arguments));
  std::vector<fs::path> folders;
  for (const Folder& folder : boundary.folders()) {
    if (folder.access == Access::write && (!only || boundary.holder(*only) == &folder)) folders.push_back(folder.path);
  }
  co_await watcher->before_change(call.turn, boundary, std::move(folders));
  agent::ToolResult result = co_await run_within(call, boundary);
  watcher->after_change(call.turn);
  co_return result;
}

Task<agent::ToolResult> BoundedTool::run(const agent::Call& call) {
  const Boundary boundary = boundaries_.of(call.turn);
  const std::string& wanted = text_at(call.arguments, "folder");
  const Result<fs::path> folder = wanted.empty() ? fs::path() : folder_to_grant(boundary, wanted);
  if (!folder) co_return agent::ToolResult::error(folder.error().message);
  if (folder->empty()) co_return co_await run_watched(call, boundary);

  if (autonomy_of(call.turn).workspace_only) {
    co_return agent::ToolResult::error("No folder can be granted to you: tools.fs.workspaceOnly is set.");
  }
  const std::string remotes = join(remote_hosts(*folder), ", ");
  const std::string caveat = boundaries_.watcher ? co_await boundaries_.watcher->caveat(boundary, *folder) : "";
  // Approval adds the grant, so the call that is then run finds the folder inside its boundary.
  Request request{.tool = spec_.name,
                  .summary = "read and write a folder for this task" +
                             (remotes.empty() ? "" : ", and reach its git remotes at " + remotes),
                  .action = folder->string() + (caveat.empty() ? "" : "\n# " + caveat),
                  .reason = text_at(call.arguments, "reason"),
                  .always = Allowance{folder_allowance, folder->string()}};
  std::optional<agent::ToolResult> held = co_await approvals_.clear(call, std::move(request));
  co_return held ? std::move(*held) : agent::ToolResult::error("The folder's grant has been revoked.");
}

}  // namespace crewd::permissions
