// bindings. One whose conditions cannot be read is dropped, since it would otherwise match more than was meant. One
// whose agent cannot run is kept with no agent, so that its messages are refused and do not reach another.
#include "crewd/base/text.hpp"
#include "crewd/config/layers.hpp"

#include "../sections.hpp"
#include "id_lists.hpp"

namespace crewd::config {
namespace {

/// False when the condition is there but cannot be used.
bool read_condition(const Setting& setting, std::string& target) {
  if (!setting) return true;
  const Result<std::string> text = written_id(setting);
  if (text) target = *text;
  return text && !setting.doubtful();
}

bool read_peer(const Setting& peer, Binding& binding) {
  if (!peer) return true;
  const std::optional<PeerKind> kind = peer["kind"].choice<PeerKind>({{"channel", PeerKind::channel},
                                                                      {"group", PeerKind::channel},
                                                                      {"direct", PeerKind::direct},
                                                                      {"dm", PeerKind::direct}});
  const Setting id = peer["id"];
  if (binding.platform == nullptr) return false;
  const Platform& platform = *binding.platform;
  if (!peer["kind"] || !id) peer.warn("needs a kind and an id; this binding is not used.");
  if (!read_condition(id, binding.peer) || !kind || !id) return false;
  binding.peer_kind = *kind;
  if (binding.peer == "*") return true;
  binding.peer = (*kind == PeerKind::direct ? platform.user(binding.peer) : platform.channel(binding.peer)).id;
  if (binding.peer.empty()) {
    id.warn(fmt::format("must be a {} id, such as {}, and not a name; this binding is not used.", platform.title,
                        platform.example_channel));
  }
  return !binding.peer.empty();
}

bool read_match(const Setting& entry, Binding& binding) {
  const Setting match = entry["match"];
  std::string platform;
  bool usable = read_condition(match["channel"], platform);
  usable &= read_condition(match.guard("accountId").otherwise(entry["accountId"]), binding.account);
  usable &= read_condition(match.guard("teamId"), binding.team);
  binding.platform = find_platform(platform);
  usable &= read_peer(match.guard("peer"), binding);
  if (binding.platform != nullptr && binding.platform->layout.lists_teams) {
    usable &= read_condition(match.guard("guildId"), binding.team);
    binding.roles = read_people(*binding.platform, match.guard("roles")).value.ids;
  } else {
    // Conditions that no message meets on a platform without servers.
    usable &= !match["guildId"];
    usable &= !match["roles"];
  }
  if (!usable || binding.platform == nullptr || !match.fully_read()) return false;
  if (binding.account != "*") binding.account = binding.platform->account_id(binding.account);
  if (!binding.team.empty()) binding.team = binding.platform->id(binding.team);
  return true;
}

std::string read_bound_agent(const Setting& entry, const Snapshot& snapshot) {
  const Setting agent = entry["agentId"];
  if (!agent) entry.warn("needs an agentId; its messages get no answer.");
  std::string id = agent ? lower(agent.filled_in().value_or("")) : "";
  if (!id.empty() && !snapshot.find_agent(id)) {
    agent.warn(fmt::format("\"{}\" is not an agent, so its messages get no answer.{}", id,
                           agent.suggest(id, snapshot.agent_ids())));
    id.clear();
  }
  if (entry["type"].text().value_or("route") == "route") return id;
  entry["type"].warn("is not \"route\", the only type that crewd runs; its messages get no answer.");
  return {};
}

}  // namespace

void read_bindings(const Sources& sources, Snapshot& snapshot) {
  const Setting bindings = sources.openclaw["bindings"];
  bindings.require(Node::Kind::array);
  for (const Setting& entry : bindings.items()) {
    Binding binding{.agent = read_bound_agent(entry, snapshot),
                    .account = "default",
                    .dm_scope = read_dm_scope(entry["session"]["dmScope"]),
                    .source = entry.source()};
    if (!entry["match"]["channel"]) {
      entry.warn(fmt::format(R"(needs match.channel, such as "{}"; it is not used.)", platforms().front()->name));
    }
    if (read_match(entry, binding)) snapshot.bindings.push_back(std::move(binding));
  }
}

}  // namespace crewd::config
