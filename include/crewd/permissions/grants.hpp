// What owners have allowed beyond one call: folders, hosts and standing rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/config/autonomy.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::permissions {

/// The values of Allowance::kind. A folder or a host is granted by "Approve" too.
inline constexpr const char* command_allowance = "command";
inline constexpr const char* folder_allowance = "folder";
inline constexpr const char* read_allowance = "read";  ///< A folder, read-only.
inline constexpr const char* host_allowance = "host";
inline constexpr const char* tool_allowance = "tool";

[[nodiscard]] inline bool is_folder(std::string_view kind) {
  return kind == folder_allowance || kind == read_allowance;
}

struct Grant {
  std::int64_t id = 0;
  std::string agent;
  /// Its task, as work::task_of() names it; the release stored the agent's session. Empty when it holds always.
  std::string session;
  std::string kind = folder_allowance;
  std::string subject;  ///< A folder's real path, or a host.
  std::string granted_by;
  Time at;
};

[[nodiscard]] std::vector<Grant> list_grants(store::Database& db);
Result<> revoke_grant(store::Transaction& tx, std::int64_t id);

struct StandingRule {
  std::string agent;
  std::string kind;  ///< "command", or an Allowance's.
  std::string subject;
  std::vector<std::string> secrets;
  std::string granted_by;  ///< Empty when it comes from the configuration.
};

/// The rules in force for an agent: the configuration's that have not been revoked, then the owners'.
[[nodiscard]] std::vector<StandingRule> standing_rules(store::Database& db, const config::Snapshot& config,
                                                       std::string_view agent);
Result<> revoke_rule(store::Transaction& tx, const config::Snapshot& config, std::string_view agent,
                     std::string_view subject);

[[nodiscard]] inline const config::Autonomy& autonomy_of(const agent::Turn& turn) {
  return turn.config->autonomies->of(turn.session.agent);
}

/// All that any agent was granted for the turn's task, and what its agent and those above it hold always.
[[nodiscard]] std::vector<std::string> granted(store::Database& db, const agent::Turn& turn, std::string_view kind);
/// A folder to write in is made if it is missing, and brings the hosts of its git remotes.
void add_grant(store::Transaction& tx, const Grant& grant);
/// Deletes the grants that have lapsed.
void prune_grants(store::Transaction& tx);
void add_rule(store::Transaction& tx, std::string_view agent, const Allowance& allowance, std::string_view granted_by);

[[nodiscard]] config::WorkspaceAccess workspace_access(const agent::Turn& turn);

}  // namespace crewd::permissions
