#include "gate.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::routing {
namespace {

/// Whether an entry that we cannot match might be the one that keeps someone out.
bool restricts_by_name(const config::Account& account) {
  return std::ranges::any_of(account.channels_by_name, [](const auto& entry) {
    const config::ChannelRules& rules = entry.second;
    return !rules.enabled.value || !rules.users.value.empty() || rules.tools || rules.skills;
  });
}

std::optional<Decision> refuse_channel(const config::Account& account, const chat::Conversation& conversation) {
  const auto& [policy, policy_source] = account.group_policy;
  const bool listed = own_entry(account, conversation) != nullptr;
  if (policy == config::GroupPolicy::disabled) return Decision{Reason::channel_not_allowed, policy_source};
  if (policy == config::GroupPolicy::allowlist && !listed && !account.has_wildcard) {
    return Decision{Reason::channel_not_allowed, account.other_channels.enabled.source};
  }
  if (!listed && conversation.name.empty() && restricts_by_name(account)) return Decision{Reason::channel_name_unknown};
  const auto& enabled = rules_for(account, conversation).enabled;
  if (!enabled.value) return Decision{Reason::channel_not_allowed, enabled.source};
  return std::nullopt;
}

std::optional<Decision> refuse_direct(const config::Account& account, const chat::Sender& sender, bool paired) {
  if (includes(account.allow_from.value, sender)) return std::nullopt;
  if (account.dm_policy.value != config::DmPolicy::pairing || sender.is_bot()) {
    return Decision{Reason::dm_not_allowed, account.allow_from.source};
  }
  return paired ? std::nullopt : std::optional(Decision{Reason::needs_pairing, account.dm_policy.source});
}

/// The list that limits who may speak in a channel or a group DM; an empty one admits everyone.
const config::Rule<config::People>& speakers(const config::Account& account, const chat::Conversation& conversation) {
  return conversation.kind == chat::Kind::group ? account.allow_from : rules_for(account, conversation).users;
}

bool may_speak(const config::Account& account, const chat::Message& message) {
  const config::People& allowed = speakers(account, message.conversation).value;
  return allowed.empty() || includes(allowed, message.sender);
}

}  // namespace

const config::ChannelRules* own_entry(const config::Account& account, const chat::Conversation& conversation) {
  return account.entry_for({conversation.id, conversation.name, conversation.team, conversation.team_name,
                            conversation.kind == chat::Kind::direct});
}

const config::ChannelRules& rules_for(const config::Account& account, const chat::Conversation& conversation) {
  const auto* entry = own_entry(account, conversation);
  return entry != nullptr ? *entry : account.other_channels;
}

bool includes(const config::People& people, const chat::Sender& sender) {
  return config::has_id(people.ids, "*") || config::has_id(people.ids, sender.id) ||
         std::ranges::find_first_of(sender.roles, people.ids) != sender.roles.end() ||
         (sender.is_bot() && config::has_id(people.ids, sender.bot_id)) ||
         (!sender.is_bot() && !sender.name.empty() && contains_ignoring_case(people.names, sender.name));
}

bool is_owner(const config::Account& account, const chat::Sender& sender, bool is_admin) {
  return !sender.is_bot() && (account.owners.empty() ? is_admin : config::has_id(account.owners, sender.id));
}

bool may_be_context(const config::Account& account, const chat::Message& message) {
  if (message.conversation.kind == chat::Kind::direct || may_speak(account, message)) return true;
  // An allowed person who replies under a message is asking about it.
  return account.context_from_anyone && message.thread.empty() &&
         rules_for(account, message.conversation).reply_to != config::ReplyTo::off;
}

std::optional<Decision> refuse_conversation(const config::Account& account, const chat::Conversation& conversation) {
  if (conversation.kind == chat::Kind::channel) return refuse_channel(account, conversation);
  if (conversation.kind == chat::Kind::direct) {
    const config::ChannelRules* entry = account.direct_rules.empty() ? nullptr : own_entry(account, conversation);
    if (entry != nullptr && !entry->enabled.value) return Decision{Reason::dm_disabled, entry->enabled.source};
    if (account.dm_policy.value != config::DmPolicy::disabled) return std::nullopt;
    return Decision{Reason::dm_disabled, account.dm_policy.source};
  }
  const auto& only = account.group_dm_ids;
  if (account.group_dms.value && (only.empty() || config::has_id(only, conversation.id))) return std::nullopt;
  return Decision{Reason::channel_not_allowed, account.group_dms.source};
}

std::optional<Decision> refuse_sender(const config::Account& account, const chat::Message& message,
                                      const Facts& facts) {
  if (auto refusal = refuse_conversation(account, message.conversation)) return refusal;
  const auto& allow_bots = rules_for(account, message.conversation).allow_bots;
  if (message.sender.is_bot() && allow_bots.value == config::AllowBots::no) {
    return Decision{Reason::bots_not_allowed, allow_bots.source};
  }
  if (message.conversation.kind == chat::Kind::direct) return refuse_direct(account, message.sender, facts.paired);
  if (may_speak(account, message)) return std::nullopt;
  return Decision{Reason::sender_not_allowed, speakers(account, message.conversation).source};
}

std::optional<Decision> refuse_command(const config::Snapshot& config, const config::Account& account,
                                       const chat::Message& message, const Facts& facts) {
  if (account.id == config::local_account) return std::nullopt;
  if (const auto& only = config.commands.allow_from.for_account(account.id)) {
    if (includes(only->value, message.sender)) return std::nullopt;
    return Decision{Reason::command_not_allowed, only->source};
  }
  if (facts.owner || message.conversation.kind == chat::Kind::direct ||
      includes(account.allow_from.value, message.sender) ||
      includes(rules_for(account, message.conversation).users.value, message.sender)) {
    return std::nullopt;
  }
  return Decision{Reason::command_not_allowed, account.allow_from.source};
}

}  // namespace crewd::routing
