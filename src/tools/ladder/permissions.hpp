// The ladder's own side of grants and rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/agent/turn.hpp"
#include "crewd/config/autonomy.hpp"
#include "crewd/tools/approvals.hpp"
#include "crewd/tools/permissions.hpp"

namespace crewd::tools {

/// Allowance::kind of a command's rule, and of a folder, which is granted by "Approve" too.
inline constexpr const char* command_allowance = "command";
inline constexpr const char* folder_allowance = "folder";
inline constexpr const char* tool_allowance = "tool";

[[nodiscard]] inline const config::Autonomy& autonomy_of(const agent::Turn& turn) {
  return turn.config->autonomies->of(turn.session.agent);
}

/// Those of the turn's own session, and of the sessions above it in the tree of work.
[[nodiscard]] std::vector<std::string> granted_folders(store::Database& db, const agent::Turn& turn);
void add_grant(store::Transaction& tx, const Grant& grant);
void add_rule(store::Transaction& tx, std::string_view agent, const Allowance& allowance, std::string_view granted_by);

[[nodiscard]] config::WorkspaceAccess workspace_access(const agent::Turn& turn);

}  // namespace crewd::tools
