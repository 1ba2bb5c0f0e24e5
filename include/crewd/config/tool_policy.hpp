// Which tools an agent is offered. Profiles, groups and aliases end before here: what is left is lower-case names, in
// which "*" stands for any text.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace crewd::config {

/// One layer, which can only take tools away.
struct ToolRule {
  std::vector<std::string> allow;  ///< Empty allows all.
  std::vector<std::string> deny;
};

using ToolRules = std::vector<ToolRule>;
/// Keys are "provider" or "provider/model" for a model, and "id:<id>", "name:ada" or "*" for a sender. All but ids are
/// in lower case.
using KeyedToolRules = std::map<std::string, ToolRules, std::less<>>;

/// What one part of the file says: the root, an agent or a channel.
struct ToolScope {
  ToolRules always;
  KeyedToolRules by_model;
  KeyedToolRules by_sender;
};

struct AgentTools {
  std::vector<ToolScope> scopes;
  ToolRules in_main_session;
  ToolRules in_other_sessions;
  ToolRules in_subagents;
};

struct ToolPolicy {
  std::map<std::string, AgentTools, std::less<>> agents;
};

}  // namespace crewd::config
