#include "route.hpp"

#include <algorithm>

#include "crewd/routing/session_key.hpp"

namespace crewd::routing {
namespace {

/// Best first.
enum class Tier { thread, peer, parent, any_peer, roles, team, account, any_account, none };

/// What a binding can match, besides the account.
struct Whereabouts {
  chat::Kind kind = chat::Kind::channel;
  std::string_view peer;
  std::string_view team;
  std::string thread;  ///< As a conversation's id, where a thread is one.
  std::span<const std::string> roles;
};

Tier tier_of_peer(const std::string& bound, const config::Platform& platform, const Whereabouts& where) {
  if (bound == "*") return Tier::any_peer;
  if (bound == where.peer) return Tier::peer;
  if (bound == where.thread) return Tier::thread;
  return bound == platform.parent_of(where.peer) ? Tier::parent : Tier::none;
}

Tier tier_of(const config::Binding& binding, const config::Account& account, const Whereabouts& where) {
  const auto peer_kind = where.kind == chat::Kind::direct ? config::PeerKind::direct : config::PeerKind::channel;
  if (binding.platform != account.platform || (binding.account != "*" && binding.account != account.id) ||
      (!binding.team.empty() && binding.team != where.team) ||
      (binding.peer_kind != config::PeerKind::any && binding.peer_kind != peer_kind) ||
      (!binding.roles.empty() && std::ranges::find_first_of(binding.roles, where.roles) == binding.roles.end())) {
    return Tier::none;
  }
  if (!binding.peer.empty()) return tier_of_peer(binding.peer, *account.platform, where);
  if (!binding.roles.empty()) return Tier::roles;
  if (!binding.team.empty()) return Tier::team;
  return binding.account == "*" ? Tier::any_account : Tier::account;
}

const config::Binding* best_binding(const config::Snapshot& config, const config::Account& account,
                                    const Whereabouts& where) {
  const config::Binding* best = nullptr;
  Tier best_tier = Tier::none;
  for (const config::Binding& binding : config.bindings) {
    if (const Tier tier = tier_of(binding, account, where); tier < best_tier) {
      best = &binding;
      best_tier = tier;
    }
  }
  return best;
}

config::ReplyTo reply_mode(const config::Account& account, const chat::Conversation& conversation) {
  if (conversation.kind == chat::Kind::channel) return rules_for(account, conversation).reply_to;
  return conversation.kind == chat::Kind::direct ? account.reply_to_direct : account.reply_to_group;
}

}  // namespace

const config::Binding* find_binding(const config::Snapshot& config, const config::Account& account, chat::Kind kind,
                                    std::string_view peer, std::string_view team) {
  return best_binding(config, account, {kind, peer, team});
}

Route route(const config::Snapshot& config, const config::Account& account, const chat::Message& message,
            bool from_owner) {
  const chat::Conversation& conversation = message.conversation;
  const bool direct = conversation.kind == chat::Kind::direct;
  const std::string& peer = direct ? message.sender.id : conversation.id;
  const config::Binding* binding = best_binding(
      config, account,
      {conversation.kind, peer, message.team.empty() ? conversation.team : message.team,
       account.platform->layout.lists_teams && !message.thread.empty() ? account.platform->id(message.thread) : "",
       message.sender.roles});
  const bool threaded = reply_mode(account, conversation) != config::ReplyTo::off;
  const std::string& thread = message.opens_thread ? message.id : message.thread;

  Route found{.agent = binding != nullptr ? binding->agent : config.default_agent,
              .reply_to = {account.id, conversation.id, threaded ? message.root() : thread},
              .binding = binding != nullptr ? binding->source : config::Source{},
              .at_home = direct ? from_owner
                                : binding != nullptr &&
                                      (binding->peer == peer ||
                                       (!binding->peer.empty() && binding->peer == account.platform->parent_of(peer)))};
  if (direct) {
    auto scope = binding != nullptr ? binding->dm_scope.value_or(config.sessions.dm_scope) : config.sessions.dm_scope;
    if (scope == config::DmScope::unset) scope = from_owner ? config::DmScope::main : config::DmScope::per_channel_peer;
    // A DM is one running conversation even where each answer goes under its question.
    found.session =
        SessionKey::direct(config.sessions, scope, found.agent, account, message.sender.id).in_thread(thread);
  } else {
    const config::ChannelRules& rules = rules_for(account, conversation);
    if (!rules.agent.value.empty() && (binding == nullptr || binding->peer != peer)) {
      found.agent = config.find_agent(rules.agent.value) != nullptr ? rules.agent.value : "";
      found.binding = rules.agent.source;
    }
    const std::string& own = config.sessions.groups_share_main ? message.thread : found.reply_to.thread;
    found.session =
        SessionKey::at(config.sessions, found.agent, *account.platform,
                       {conversation.id, rules.session_per_thread ? own : "", conversation.kind == chat::Kind::group,
                        rules.session_per_sender ? message.sender.id : ""});
  }
  return found;
}

}  // namespace crewd::routing
