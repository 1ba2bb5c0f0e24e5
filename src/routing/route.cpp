#include "route.hpp"

#include "crewd/routing/session_key.hpp"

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
    auto scope = binding != nullptr ? binding->dm_scope.value_or(config.sessions.dm_scope) : config.sessions.dm_scope;
    if (scope == config::DmScope::unset) scope = from_owner ? config::DmScope::main : config::DmScope::per_channel_peer;
    // A DM is one running conversation even where each answer goes under its question.
    found.session =
        SessionKey::direct(config.sessions, scope, found.agent, account, message.sender.id).in_thread(thread);
  } else {
    const std::string& own = config.sessions.groups_share_main ? message.thread : found.reply_to.thread;
    found.session = SessionKey::at(config.sessions, found.agent, *account.platform,
                                   {conversation.id, own, conversation.kind == chat::Kind::group});
  }
  return found;
}

}  // namespace crewd::routing
