// What agents may do with `message`, the session tools and sub-agents.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "crewd/base/clock.hpp"

namespace crewd::config {

/// Whose sessions the session tools reach. `usual` stands for an unset tools.sessions.visibility.
enum class Visibility { self, tree, agent, usual, all };

/// Whether a final reply is posted, or only what the agent sends with `message`.
enum class VisibleReplies { message_tool, automatic };

struct Subagents {
  std::vector<std::string> allow_agents;  ///< Beside the agent itself; "*" is any.
  bool require_agent_id = false;
  std::string model;     ///< Empty for the caller's.
  int max_children = 5;  ///< Unfinished at once, for one session.
  int max_depth = 1;
  std::optional<Duration> run_timeout;
};

/// What `message` may do on one account.
struct Actions {
  bool messages = true;
  bool reactions = true;
};

struct Messaging {
  Visibility visibility = Visibility::usual;
  bool agent_to_agent = true;
  std::vector<std::string> allowed_agents;  ///< Empty is everyone; an entry may end in "*".
  std::vector<std::string> trusted_people;  ///< In a DM, they are no visitors.
  VisibleReplies direct_replies = VisibleReplies::automatic;
  VisibleReplies group_replies = VisibleReplies::automatic;
  int ping_pong_turns = 5;
  int concurrent_children = 8;
  std::map<std::string, Subagents, std::less<>> subagents;  ///< For every agent.
  std::map<std::string, Actions, std::less<>> actions;      ///< For every account but the local one.
};

}  // namespace crewd::config
