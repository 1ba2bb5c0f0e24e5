// tools and each agent's tools: the layers that decide what is offered.
#include "crewd/base/text.hpp"

#include "../sections.hpp"
#include "tool_lists.hpp"

namespace crewd::config {
namespace {

void append_rules(ToolRules& rules, const ToolRules& more) { rules.insert(rules.end(), more.begin(), more.end()); }

/// The agent's profile for a provider, in `own`, replaces the one in `tools`.
ToolScope read_tool_scope(const Setting& tools, const Setting& own) {
  ToolScope scope{.always = read_tool_rules(tools), .by_sender = read_sender_rules(tools.guard("toolsBySender"))};
  const Setting by_provider = tools.guard("byProvider");
  for (const Setting& entry : by_provider.members()) {
    if (entry.node().is_comment()) continue;
    ToolRules& rules = scope.by_model[lower(trim(entry.key()))];
    append_rules(rules, read_tool_profile(own["byProvider"][entry.key()], entry));
    append_rules(rules, read_tool_rules(entry));
  }
  if (by_provider && !by_provider.is(Node::Kind::object)) scope.always.push_back({.deny = {"*"}});
  return scope;
}

/// These lists hold where OpenClaw would have used its own sandbox, which is off unless `sandbox.mode` says otherwise.
void read_sandbox_lists(const Setting& lists, const Setting& mode, AgentTools& tools) {
  enum class Mode { all, non_main, off };
  Rule<Mode> sandboxed{Mode::off};
  mode.restrict<Mode>(sandboxed, {{"all", Mode::all}, {"non-main", Mode::non_main}, {"off", Mode::off}});
  const ToolRules rules = read_tool_rules(lists);
  if (sandboxed.value == Mode::all) tools.in_main_session = rules;
  if (sandboxed.value != Mode::off) tools.in_other_sessions = rules;
}

AgentTools read_agent_tools(const Setting& file, const Setting& entry) {
  const Setting defaults = file["agents"]["defaults"];
  // "hooks" is close enough to pass for a typo.
  const Setting global = file.node().find("hooks") ? file["tools"] : file.guard_section("tools");
  const Setting own = entry.guard("tools").otherwise(defaults["tools"]);
  AgentTools tools{.scopes = {{.always = read_tool_profile(own, global)}}};
  for (const Setting& section : {global, own}) {
    if (section) tools.scopes.push_back(read_tool_scope(section, own));
    append_rules(tools.in_subagents, read_tool_rules(section["subagents"].guard("tools")));
  }
  read_sandbox_lists(own["sandbox"].guard("tools").otherwise(global["sandbox"].guard("tools")),
                     entry["sandbox"]["mode"].otherwise(defaults["sandbox"]["mode"]), tools);
  if (!entry["memory"]["search"]["enabled"].otherwise(file["memory"]["search"]["enabled"]).left_on())
    tools.scopes.front().always.push_back({.deny = {"memory_search", "memory_get"}});
  return tools;
}

}  // namespace

void read_tool_policy(const Sources& sources, Snapshot& snapshot) {
  auto policy = std::make_shared<ToolPolicy>();
  for (const Agent& agent : snapshot.agents)
    policy->agents[agent.id] = read_agent_tools(sources.openclaw, agent_entry(sources, agent.id));
  snapshot.tool_policy = std::move(policy);
}

}  // namespace crewd::config
