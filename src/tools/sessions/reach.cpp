#include "reach.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/base/wildcard.hpp"
#include "crewd/config/messaging.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/tools/memory.hpp"
#include "crewd/tools/messaging.hpp"
#include "crewd/work/work.hpp"

namespace crewd::tools {
namespace {

using config::Visibility;

bool is_listed_agent(const config::Messaging& settings, std::string_view id) {
  return settings.allowed_agents.empty() || matches_any_wildcard(settings.allowed_agents, id);
}

Result<> check_agent_to_agent(const config::Snapshot& config, std::string_view caller, std::string_view other,
                              bool is_reply) {
  const config::Messaging& settings = *config.messaging;
  if (caller == other) return {};
  if (!settings.agent_to_agent) return fail("tools.agentToAgent.enabled is off.");
  if (is_reply) return {};
  if (!is_listed_agent(settings, caller)) return fail(R"(tools.agentToAgent.allow does not list "{}".)", caller);
  const config::Agent* from = config.find_agent(caller);
  const config::Agent* to = config.find_agent(other);
  const bool by_role = from != nullptr && to != nullptr && !from->role.empty() && config.may_delegate(*from, *to);
  if (by_role || is_listed_agent(settings, other)) return {};
  return fail(R"(tools.agentToAgent.allow does not list "{}".)", other);
}

bool is_visible(Visibility visibility, bool same_agent, const SessionRelation& kin) {
  if (kin.same_session || visibility == Visibility::all) return true;
  if (visibility == Visibility::usual && !kin.from_outside)
    return (same_agent || kin.handed_by_agent) && !kin.is_private;
  if (visibility == Visibility::self) return false;
  return (kin.handed_by_session && !kin.is_private) || (visibility == Visibility::agent && same_agent);
}

std::unexpected<Error> out_of_sight() { return fail("That session is out of reach (tools.sessions.visibility)."); }

}  // namespace

Result<NamedSession> read_session_key(const config::Snapshot& config, const agent::Session& caller,
                                      std::string_view written) {
  const std::string text = lower(trim(written));
  if (text == "current") return NamedSession{.text = caller.key, .agent = caller.agent};
  const auto key = routing::SessionKey::of_any(text == "main" ? caller.agent : text);
  const std::string agent = key.agent();
  if (config.find_agent(agent) == nullptr) {
    return fail(R"(There is no agent "{}".{} A key reads {}.)", excerpt(agent, 64),
                did_you_mean(agent, config.agent_ids()),
                routing::SessionKey::pattern(config::platform_of(caller.address.account)));
  }
  const auto place = key.place();
  if (!place || place->is_group) return NamedSession{.text = key, .agent = agent};
  const config::Platform& platform = *key.platform();
  if (key != key.top_level() && platform.message_id(place->thread).empty()) {
    return fail("A thread's key reads {}, and ends in the {} of its first message, such as {}.",
                routing::SessionKey::pattern(platform), platform.message_label, platform.example_message);
  }
  return NamedSession{routing::SessionKey::at(config.sessions, agent, platform, *place), agent, &platform,
                      place->conversation, place->thread};
}

SessionRelation kinship(store::Database& db, const agent::Session& caller, const agent::Session& other) {
  const auto others_givers = work::givers_of(db, other.key);
  const auto callers_givers = work::givers_of(db, caller.key);
  const auto is_of_callers_agent = [&](const std::string& key) {
    return routing::SessionKey(key).agent() == caller.agent;
  };
  return {.same_session = caller.key == other.key,
          .handed_by_session = std::ranges::count(others_givers, caller.key) > 0,
          .handed_by_agent = std::ranges::any_of(others_givers, is_of_callers_agent),
          .gave_work = std::ranges::count(callers_givers, other.key) > 0,
          .is_private = other.conversation_kind != chat::Kind::channel || routing::SessionKey(other.key).is_main(),
          .from_outside = !memory_is_open(caller)};
}

Result<> may_hear(store::Transaction& tx, work::Audiences& audiences, const agent::Turn& turn,
                  const agent::Session& other) {
  if (other.key == turn.session.key) return {};
  // One that was imported may hold a DM, and name no place.
  const bool is_unplaced = other.address.conversation.empty() && work::latest_in(tx.db(), other.key) == 0;
  return audiences.may_read_session(tx, turn.first().work, other.key,
                                    is_unplaced ? work::owners_only() : other.address);
}

Result<> may_look(const config::Snapshot& config, std::string_view caller, std::string_view other,
                  const SessionRelation& kin) {
  if (!is_visible(config.messaging->visibility, caller == other, kin)) return out_of_sight();
  return check_agent_to_agent(config, caller, other, kin.handed_by_agent && !kin.is_private);
}

Result<> may_give_work(const config::Snapshot& config, std::string_view from, std::string_view to) {
  return check_agent_to_agent(config, from, to, false);
}

Result<> may_send(const config::Snapshot& config, std::string_view caller, std::string_view other,
                  const SessionRelation& kin) {
  if (kin.same_session) return fail("That is your own session. Just reply.");
  const Visibility visibility = config.messaging->visibility;
  // Sending is how a delegation begins, so unless a visibility was set, other agents can be sent to unseen.
  const bool needs_sight = visibility != Visibility::usual || (kin.from_outside && caller == other && !kin.gave_work);
  if (needs_sight && !is_visible(visibility, caller == other, kin)) return out_of_sight();
  return check_agent_to_agent(config, caller, other, kin.gave_work);
}

}  // namespace crewd::tools
