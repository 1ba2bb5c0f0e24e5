// Tool policy: which tools a turn is offered, and so can run. Pure functions.
#pragma once

#include <string>
#include <string_view>

#include "crewd/agent/turn.hpp"

namespace crewd::tools {

/// Whether every layer that applies to the turn allows the tool: its agent's, its level's, its model's, its kind of
/// session's, its channel's and its senders'.
[[nodiscard]] bool policy_allows(const agent::Turn& turn, std::string_view tool);

/// Someone whose request is being worked on, and the agent and the place that they brought it to.
struct Asker {
  std::string agent;
  std::string sender;
  std::string sender_name;
  std::string account;
  chat::Conversation conversation;
};

/// Whether the limits on the asker and on their channel allow the tool, in work that has been handed on to `turn`.
[[nodiscard]] bool asker_allows(const Asker& asker, const agent::Turn& turn, std::string_view tool);
/// False when no limit could follow their request to any agent.
[[nodiscard]] bool may_be_limited(const config::Snapshot& config, const Asker& asker);

/// Whether the `skills` list of the channel that the turn works in, if there is one, names the skill.
[[nodiscard]] bool channel_allows_skill(const agent::Turn& turn, std::string_view skill);

}  // namespace crewd::tools
