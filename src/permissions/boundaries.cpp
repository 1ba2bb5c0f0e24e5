// What a turn's boundary is made of.
#include "crewd/base/log.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/permissions/private_places.hpp"
#include "crewd/permissions/scratch.hpp"
#include "crewd/routing/session_key.hpp"

namespace crewd::permissions {

void hide_what_is_private(Boundary& boundary, const config::Snapshot& config) {
  const config::Paths& paths = config.paths;
  std::error_code ignored;
  boundary.hide(paths.state);
  for (const char* name : private_in_state) boundary.hide(paths.state / name);
  for (const config::Agent& agent : config.agents) {
    boundary.hide(agent.workspace);
    boundary.hide(agent.agent_dir);
  }
  for (const fs::path& file : config.files) boundary.hide_file(file);
  for (const char* name : private_in_home) {
    if (fs::exists(paths.home / name, ignored)) boundary.hide(paths.home / name);
  }
  for (const char* name : private_files_in_home) {
    if (fs::exists(paths.home / name, ignored)) boundary.hide_file(paths.home / name);
  }
}

config::WorkspaceAccess workspace_access(const agent::Turn& turn) {
  const config::Autonomy& autonomy = autonomy_of(turn);
  const bool exempt = autonomy.main_keeps_workspace && routing::SessionKey(turn.session.key).is_main();
  return exempt ? config::WorkspaceAccess::read_write : autonomy.workspace;
}

fs::path handbook_folder(const config::Paths& paths) { return paths.state / "shared"; }

fs::path private_files_of(const agent::Turn& turn) {
  const std::string& conversation = turn.visitor.empty() ? turn.reply_to().conversation : turn.visitor;
  return agent::conversation_folder(turn.config->paths, conversation) / "workspace";
}

Boundary Boundaries::of(const agent::Turn& turn) const {
  const config::Paths& paths = turn.config->paths;
  const config::Autonomy& autonomy = autonomy_of(turn);
  const AgentScratch scratch(turn);
  const config::WorkspaceAccess access = workspace_access(turn);
  const bool own_workspace = turn.agent() && turn.visitor.empty() && access != config::WorkspaceAccess::none;
  Boundary boundary(own_workspace || !turn.visitor.empty() ? turn.workspace() : scratch.workspace(), paths.home,
                    agent::task_folder(paths, turn.task));
  // An empty folder must not take the place of a workspace whose disk is not mounted.
  std::error_code absent;
  if (!own_workspace || turn.agent()->named_folder.empty() || fs::exists(turn.agent()->named_folder, absent)) {
    if (const Result<> made = make_private_folder(boundary.workspace()); !made) log::warn("{}", made.error().message);
  }

  hide_what_is_private(boundary, *turn.config);
  boundary.add(boundary.workspace(), access == config::WorkspaceAccess::read_only ? Access::read : Access::write);
  if (!turn.task.empty()) boundary.add(agent::task_folder(paths, turn.task), Access::write);
  const fs::path handbook = handbook_folder(paths);
  boundary.add(handbook, Access::read);
  boundary.alias(boundary.workspace() / "shared", handbook);
  boundary.alias(paths.home / ".openclaw" / "shared", handbook);
  boundary.add(scratch.output(), Access::read);
  if (const fs::path files = private_files_of(turn) / "attachments"; fs::exists(files, absent)) {
    boundary.add(files, Access::write);
  }
  if (!autonomy.workspace_only) {
    for (const std::string& folder : granted(db_, turn, folder_allowance)) boundary.grant(folder, Access::write);
    for (const std::string& folder : granted(db_, turn, read_allowance)) boundary.grant(folder, Access::read);
  }
  for (const Extension& extension : extensions_) extension(turn, boundary);
  if (autonomy.level == 0) boundary.make_read_only();
  return boundary;
}

}  // namespace crewd::permissions
