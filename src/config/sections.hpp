// The readers, one for each part of the snapshot. To add a section, write its reader in a file of its own, declare it
// here, call it from load.cpp, and take its keys out of the table in leftovers.cpp.
#pragma once

#include "crewd/config/setting.hpp"
#include "crewd/config/snapshot.hpp"

#include "files/inputs.hpp"
#include "secrets/secret_refs.hpp"

namespace crewd::config {

struct Backend;

/// What there is to read from.
struct Sources {
  Setting openclaw;
  Setting crewd;
  SecretRefs& secrets;
  Inputs& inputs;
  Report& report;
};

struct Documents;

/// Runs every reader. Null after one has reported an error.
[[nodiscard]] std::shared_ptr<Snapshot> read_snapshot(const Paths& paths, const Documents& documents, Inputs& inputs,
                                                      Marks& marks);

/// An agent's own settings, by its id.
[[nodiscard]] Setting agent_entry(const Sources& sources, std::string_view id);

void read_agents(const Sources& sources, Snapshot& snapshot);
// These need the agents.
void read_roles(const Sources& sources, Snapshot& snapshot);
void read_models(const Sources& sources, Snapshot& snapshot);
void read_bindings(const Sources& sources, Snapshot& snapshot);
void read_tool_policy(const Sources& sources, Snapshot& snapshot);
void read_skills(const Sources& sources, Snapshot& snapshot);
void read_context(const Sources& sources, Snapshot& snapshot);
void read_board(const Sources& sources, Snapshot& snapshot);
void read_budgets(const Sources& sources, Snapshot& snapshot);

void read_accounts(const Sources& sources, Snapshot& snapshot);
void read_sessions(const Sources& sources, Snapshot& snapshot);
void read_turns(const Sources& sources, Snapshot& snapshot);
void read_gateway(const Sources& sources, Snapshot& snapshot);
void read_web_tools(const Sources& sources, Snapshot& snapshot);
void read_mcp(const Sources& sources, Snapshot& snapshot);

void read_habits(const Sources& sources, Snapshot& snapshot);

/// Needs the models.
void read_senses(const Sources& sources, Snapshot& snapshot);

/// Needs the gateway's token.
void read_http(const Sources& sources, Snapshot& snapshot);

// These need the agents and the accounts.
void read_schedules(const Sources& sources, Snapshot& snapshot);
void read_messaging(const Sources& sources, Snapshot& snapshot);

/// Needs the roles.
void read_autonomy(const Sources& sources, Snapshot& snapshot);
/// `ladder`, then the agent's `roles.<role>` and `agents.<id>` of crewd.json.
[[nodiscard]] std::vector<Setting> ladder_sections(const Sources& sources, const Agent& agent);
/// Null where the agent with this entry uses this machine's own sandbox.
[[nodiscard]] std::shared_ptr<const Backend> read_backend(const Sources& sources, const Setting& entry,
                                                          const Paths& paths);
/// After read_autonomy.
void read_hosts(const Sources& sources, Snapshot& snapshot);

/// Needs the roles, and comes after the other accounts and bindings.
void add_local_account(Snapshot& snapshot);

[[nodiscard]] std::optional<DmScope> read_dm_scope(const Setting& setting);
[[nodiscard]] std::vector<Pattern> read_patterns(const Setting& list);

}  // namespace crewd::config
