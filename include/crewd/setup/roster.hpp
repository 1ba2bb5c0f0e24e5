// Adding, renaming and removing agents in both files of the configuration. Every other agent stays as it is. The
// records follow through the gateway's routes agents/rename and agents/remove. All but a Task block on files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/base/task.hpp"
#include "crewd/config/draft.hpp"
#include "crewd/platform/accounts.hpp"

namespace crewd::setup {

/// What the person should know, a sentence each.
using Notes = std::vector<std::string>;

struct NewAgent {
  std::string id;
  std::string name;
  std::string about;  ///< What it is for; it opens its SOUL.md.
  std::string role;   ///< By default its id, if that is a role.
  std::string model;
  std::string workspace;
  /// The agents that may delegate to it. By default those whose roles allow it, or for a newcomer to the roles, the CoS
  /// and the CTO.
  std::optional<std::vector<std::string>> from;
  std::string channel;  ///< An id or a name. In a crew with no bot, its desk.
  std::string account;  ///< Whose channel that is; by default the first bot's.
};

/// Checks the result. The platform is asked only for a channel that its id does not describe.
Task<Result<Notes>> draft_new_agent(config::Draft& draft, NewAgent agent, net::Client& http);
/// Drafts the agent of a new account if the crew lacks it and the starter crew has it, as with the orchestrator.
Task<Result<std::optional<NewAgent>>> draft_missing_agent(config::Draft& draft, const config::Snapshot& config,
                                                          const platform::NewAccount& account, net::Client& http);
/// Writes the role files that the drafted agent lacks. It comes before the draft is saved.
Result<> make_workspace(const config::Draft& draft, const NewAgent& agent);

/// The agent keeps its workspace, role and desk.
Result<Notes> draft_rename(config::Draft& draft, const std::string& from, const std::string& to);
/// What was bound to the agent goes to `successor`, or with none, to the default agent.
Result<Notes> draft_dismissal(config::Draft& draft, const std::string& id, const std::string& successor);

}  // namespace crewd::setup
