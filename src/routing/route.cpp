#include "route.hpp"

#include "crewd/base/text.hpp"

namespace crewd::routing {
namespace {

/// Best first.
enum class Tier { peer, any_peer, team, account, any_account, none };

Tier tier_of(const config::Binding& binding, const config::Account& account, chat::Kind kind, std::string_view peer,
             std::string_view team) {
  const auto peer_kind = kind == chat::Kind::direct ? config::PeerKind::direct : config::PeerKind::channel;
  if ((!binding.peer.empty() && binding.peer != peer && binding.peer != "*") || binding.platform != account.platform ||
      (binding.account != "*" && binding.account != account.id) || (!binding.team.empty() && binding.team != team) ||
      (binding.peer_kind != config::PeerKind::any && binding.peer_kind != peer_kind)) {
    return Tier::none;
  }
  if (!binding.peer.empty()) return binding.peer == "*" ? Tier::any_peer : Tier::peer;
  if (!binding.team.empty()) return Tier::team;
  return binding.account == "*" ? Tier::any_account : Tier::account;
}

std::string in_thread(std::string session, std::string_view thread) {
  return thread.empty() ? session : session.append(":thread:").append(thread);
}

std::string direct_session(const config::Sessions& settings, config::DmScope scope, std::string_view agent,
                           const config::Account& account, const chat::Sender& sender, bool from_owner) {
  const auto link = settings.identity_links.find(lower(account.platform + ":" + sender.id));
  const std::string& peer = link == settings.identity_links.end() ? sender.id : link->second;
  if (scope == config::DmScope::main || (scope == config::DmScope::unset && from_owner)) return main_session(agent);
  if (scope == config::DmScope::per_peer) return lower(fmt::format("agent:{}:direct:{}", agent, peer));
  if (scope == config::DmScope::per_account_channel_peer) {
    return lower(fmt::format("agent:{}:{}:{}:direct:{}", agent, account.platform, account.id, peer));
  }
  return lower(fmt::format("agent:{}:{}:direct:{}", agent, account.platform, peer));
}

config::ReplyTo reply_mode(const config::Account& account, const chat::Conversation& conversation) {
  if (conversation.kind == chat::Kind::channel) return rules_for(account, conversation).reply_to;
  return conversation.kind == chat::Kind::direct ? account.reply_to_direct : account.reply_to_group;
}

}  // namespace

const config::Binding* find_binding(const config::Snapshot& config, const config::Account& account, chat::Kind kind,
                                    std::string_view peer, std::string_view team) {
  const config::Binding* best = nullptr;
  Tier best_tier = Tier::none;
  for (const config::Binding& binding : config.bindings) {
    if (const Tier tier = tier_of(binding, account, kind, peer, team); tier < best_tier) {
      best = &binding;
      best_tier = tier;
    }
  }
  return best;
}

std::string main_session(std::string_view agent) { return lower(fmt::format("agent:{}:main", agent)); }

std::string conversation_session(std::string_view agent, std::string_view platform,
                                 const chat::Conversation& conversation, std::string_view thread) {
  const char* kind = conversation.kind == chat::Kind::group ? "group" : "channel";
  return in_thread(lower(fmt::format("agent:{}:{}:{}:{}", agent, platform, kind, conversation.id)), thread);
}

std::string channel_session(const config::Snapshot& config, std::string_view agent, std::string_view platform,
                            const chat::Address& place) {
  return config.sessions.groups_share_main
             ? in_thread(main_session(agent), place.thread)
             : conversation_session(agent, platform, {.id = place.conversation}, place.thread);
}

Route route(const config::Snapshot& config, const config::Account& account, const chat::Message& message,
            bool from_owner) {
  const chat::Conversation& conversation = message.conversation;
  const bool direct = conversation.kind == chat::Kind::direct;
  const std::string& peer = direct ? message.sender.id : conversation.id;
  const config::Binding* binding = find_binding(config, account, conversation.kind, peer, message.team);
  const bool threaded = reply_mode(account, conversation) != config::ReplyTo::off;
  const std::string& thread = direct && message.opens_thread ? message.id : message.thread;

  Route found{.agent = binding != nullptr ? binding->agent : config.default_agent,
              .reply_to = {account.id, conversation.id, threaded ? message.root() : thread},
              .binding = binding != nullptr ? binding->source : config::Source{},
              .at_home = direct ? from_owner : binding != nullptr && binding->peer == peer};
  if (direct) {
    const auto scope =
        binding != nullptr ? binding->dm_scope.value_or(config.sessions.dm_scope) : config.sessions.dm_scope;
    // A DM is one running conversation even where each answer goes under its question.
    found.session =
        in_thread(direct_session(config.sessions, scope, found.agent, account, message.sender, from_owner), thread);
  } else if (config.sessions.groups_share_main) {
    found.session = in_thread(main_session(found.agent), message.thread);
  } else {
    found.session = conversation_session(found.agent, account.platform, conversation, found.reply_to.thread);
  }
  return found;
}

}  // namespace crewd::routing
