// tools.sessions, tools.agentToAgent, the agents' subagents, visibleReplies, and the accounts' actions.
#include "crewd/base/text.hpp"
#include "crewd/config/messaging.hpp"

#include "../accounts/account_settings.hpp"
#include "../accounts/id_lists.hpp"
#include "../sections.hpp"

namespace crewd::config {
namespace {

std::vector<std::string> read_agent_names(const Setting& list) {
  std::vector<std::string> names;
  for (const Setting& item : list.items()) names.push_back(lower(item.filled_in().value_or(nobody)));
  return list.doubtful() ? std::vector<std::string>{nobody} : names;
}

void read_subagents(const Setting& section, Subagents& subagents) {
  if (const Setting allow = section["allowAgents"]) subagents.allow_agents = read_agent_names(allow);
  section["requireAgentId"].read(subagents.require_agent_id);
  const Setting model = section["model"];
  (model.is(Node::Kind::object) ? model["primary"] : model).read(subagents.model);
  section["maxChildrenPerAgent"].read(subagents.max_children, 0, 1000);
  section["maxSpawnDepth"].read(subagents.max_depth, 1, 5);
  if (const auto seconds = section["runTimeoutSeconds"].integer(0, 365 * 86'400)) {
    subagents.run_timeout = *seconds == 0 ? std::nullopt : std::optional<Duration>(*seconds * 1s);
  }
}

void read_reach(const Setting& tools, Messaging& messaging) {
  Rule<Visibility> visibility{Visibility::usual};
  tools.guard_section("sessions")
      .guard("visibility")
      .restrict<Visibility>(visibility, {{"self", Visibility::self},
                                         {"tree", Visibility::tree},
                                         {"agent", Visibility::agent},
                                         {"all", Visibility::all}});
  messaging.visibility = visibility.value;
  const Setting between = tools.guard_section("agentToAgent");
  messaging.agent_to_agent = between.guard("enabled").left_on();
  messaging.allowed_agents = read_agent_names(between.guard("allow"));
}

void read_visible_replies(const Setting& messages, Messaging& messaging) {
  const auto read = [](const Setting& section, VisibleReplies& replies) {
    section["visibleReplies"].read<VisibleReplies>(
        replies, {{"message_tool", VisibleReplies::message_tool}, {"automatic", VisibleReplies::automatic}});
  };
  read(messages, messaging.direct_replies);
  read(messages["groupChat"], messaging.group_replies = messaging.direct_replies);
}

void read_actions(const Platform& platform, const Sources& sources, const Snapshot& snapshot, Messaging& messaging) {
  const Setting root = sources.openclaw["channels"][platform.name];
  const auto read = [&](const Setting& own) {
    const Setting actions = Layers{platform, sources.openclaw, root, own}.guard("actions");
    return Actions{actions.guard("messages").left_on(), actions.guard("reactions").left_on()};
  };
  for (const Setting& entry : root["accounts"].members()) {
    const std::string id = platform.account_id(entry.key());
    if (snapshot.find_account(id) != nullptr) messaging.actions.emplace(id, read(entry));
  }
  const std::string usual = platform.account_id("default");
  if (snapshot.find_account(usual) != nullptr) messaging.actions.emplace(usual, read(root));
}

}  // namespace

void read_messaging(const Sources& sources, Snapshot& snapshot) {
  auto messaging = std::make_shared<Messaging>();
  read_reach(sources.openclaw["tools"], *messaging);
  sources.openclaw["session"]["agentToAgent"]["maxPingPongTurns"].read(messaging->ping_pong_turns, 0, 100);
  for (const Platform* platform : platforms()) read_actions(*platform, sources, snapshot, *messaging);
  for (const Setting& person : sources.crewd["trustedPeople"].items()) {
    const std::string written = person.filled_in().value_or(nobody);
    const Platform* named = find_platform(written.substr(0, written.find(':')));
    std::string id = (named != nullptr ? named : platforms().front())->user(written).id;
    if (id.empty()) person.warn("is not a user's id, so it trusts nobody.");
    if (!id.empty()) messaging->trusted_people.push_back(std::move(id));
  }
  read_visible_replies(sources.openclaw["messages"], *messaging);

  const Setting defaults = sources.openclaw["agents"]["defaults"]["subagents"];
  defaults["maxConcurrent"].read(messaging->concurrent_children, 1, 100'000);
  Subagents usual;
  read_subagents(defaults, usual);
  for (const Agent& agent : snapshot.agents) {
    defaults.charge_copy();
    read_subagents(agent_entry(sources, agent.id)["subagents"], messaging->subagents[agent.id] = usual);
  }
  snapshot.messaging = std::move(messaging);
}

}  // namespace crewd::config
