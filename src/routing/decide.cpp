// Turn-taking: which of the accounts that admit a message answers it.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/routing/session_key.hpp"

#include "gate.hpp"
#include "route.hpp"

namespace crewd::routing {
namespace {

bool called_by_pattern(const config::Snapshot& config, const config::Account& account, const chat::Message& message) {
  const std::string& where = message.conversation.id;
  if (config::has_id(account.patterns_not_in, where) ||
      !(account.patterns_everywhere || config::has_id(account.patterns_in, where))) {
    return false;
  }
  const config::Agent* agent = config.find_agent(route(config, account, message, false).agent);
  if (agent == nullptr || agent->mention_patterns.empty()) return false;
  const std::string prose = chat::without_code(message.text);
  return std::ranges::any_of(agent->mention_patterns, [&](const auto& pattern) { return pattern.matches(prose); });
}

bool any_patterns(const config::Snapshot& config) {
  return std::ranges::any_of(config.agents, [](const auto& agent) { return !agent.mention_patterns.empty(); });
}

bool serves(const config::Snapshot& config, std::string_view account_id, const chat::Conversation& conversation) {
  const config::Account* account = config.find_account(account_id);
  return account != nullptr && account->unusable.empty() && !refuse_conversation(*account, conversation);
}

/// For a person's message without a mention, in a thread that one of our bots has.
Decision follow_thread(const config::Account& account, const config::ChannelRules& rules, const Facts& facts) {
  if (facts.holder != account.id) return {Reason::another_bot_holds_thread};
  const auto& implicit = facts.root_author == account.id ? account.reply_to_bot : account.thread_participation;
  if (facts.command || !rules.require_mention.value || implicit.value) return {Reason::holds_thread};
  return {Reason::not_mentioned, implicit.source};
}

Decision take_turns(const config::Snapshot& config, const config::Account& account, const chat::Message& message,
                    const Facts& facts) {
  if (message.conversation.kind == chat::Kind::direct) return {Reason::direct_message, account.dm_policy.source};
  const bool ours = sent_by(message, facts.bots) != nullptr;
  const auto called = addressees(config, message, facts.bots);
  if (config::has_id(called, account.id)) return {Reason::mentioned};
  if (!called.empty()) return {Reason::another_bot_mentioned};
  if (!ours && any_patterns(config) && called_by_pattern(config, account, message)) return {Reason::mentioned};

  const config::ChannelRules& rules = rules_for(account, message.conversation);
  if (message.sender.is_bot()) {
    if (ours || !message.thread.empty()) return {Reason::not_mentioned};
    if (rules.allow_bots.value == config::AllowBots::mentions) return {Reason::not_mentioned, rules.allow_bots.source};
  }
  if (rules.ignore_other_mentions.value && !message.mentions.empty()) {
    return {Reason::someone_else_mentioned, rules.ignore_other_mentions.source};
  }
  if (serves(config, facts.holder, message.conversation)) return follow_thread(account, rules, facts);
  if (message.conversation.kind == chat::Kind::group) return {Reason::direct_message, account.group_dms.source};
  const bool needed = rules.require_mention.value && !facts.command;
  return {needed ? Reason::not_mentioned : Reason::no_mention_needed, rules.require_mention.source};
}

/// What can still stop a message once it is this account's to answer.
std::optional<Decision> hold_back(const config::Snapshot& config, const config::Account& account,
                                  const chat::Message& message, const Facts& facts, const Route& found) {
  if (found.agent.empty()) return Decision{Reason::no_agent};
  if (found.agent == facts.from_agent) return Decision{Reason::own_message};
  if (facts.command) return refuse_command(config, account, message, facts).value_or(Decision{Reason::command});
  if (trim(message.text).empty() && message.files.empty()) return Decision{Reason::empty};
  if (!message.sender.is_bot()) return std::nullopt;
  // An outside bot's top-level messages are separate requests, such as alerts, so only their rate is limited.
  const bool in_exchange =
      !message.thread.empty() || !message.replies_to.empty() || sent_by(message, facts.bots) != nullptr;
  if (in_exchange && facts.agent_turns >= config.limits.bot_turns.value) {
    return Decision{Reason::too_many_bot_turns, config.limits.bot_turns.source};
  }
  const config::BotLoopProtection& guard = rules_for(account, message.conversation).bot_loop;
  if (guard.enabled && facts.recent_from_bot >= guard.max_events) return Decision{Reason::bot_too_fast};
  return std::nullopt;
}

}  // namespace

const Bot* sent_by(const chat::Message& message, std::span<const Bot> bots) {
  const auto found = std::ranges::find_if(bots, [&](const Bot& bot) {
    return bot.user_id == message.sender.id || (message.sender.is_bot() && bot.bot_id == message.sender.bot_id);
  });
  return found == bots.end() ? nullptr : &*found;
}

std::vector<std::string> addressees(const config::Snapshot& config, const chat::Message& message,
                                    std::span<const Bot> bots) {
  std::vector<std::string> accounts;
  for (const std::string& user : message.mentions) {
    for (const Bot& bot : bots) {
      if (bot.user_id == user && config.find_account(bot.account) != nullptr) accounts.push_back(bot.account);
    }
  }
  const auto quoted = std::ranges::find(bots, message.replies_to, &Bot::user_id);
  if (accounts.empty() && !message.replies_to.empty() && quoted != bots.end() && !message.sender.is_bot()) {
    const config::Account* account = config.find_account(quoted->account);
    if (account != nullptr && account->reply_to_bot.value) accounts.push_back(account->id);
  }
  if (!any_patterns(config) || sent_by(message, bots) != nullptr) return accounts;
  // A pattern silences the others only for an account that lists this channel: any other may not be a member.
  for (const config::Account& account : config.accounts) {
    if (own_entry(account, message.conversation) != nullptr && serves(config, account.id, message.conversation) &&
        called_by_pattern(config, account, message)) {
      accounts.push_back(account.id);
    }
  }
  return accounts;
}

Decision decide(const config::Snapshot& config, const chat::Message& message, const Facts& facts) {
  const config::Account* account = config.find_account(message.account);
  if (account == nullptr) return {Reason::unknown_account};
  const Bot* author = sent_by(message, facts.bots);
  if (author != nullptr && author->account == account->id && facts.from_agent.empty()) return {Reason::own_message};
  // An owner can answer a card wherever it was posted.
  const bool card_answer = facts.pressed && facts.owner;
  if (auto refusal = refuse_sender(*account, message, facts); refusal && !card_answer) return *refusal;

  Route found = route(config, *account, message, facts.owner);
  // Where threads share their group's session, one that a colleague began for this agent still has its own.
  if (!facts.root_agent.empty() && facts.root_agent != found.agent &&
      !rules_for(*account, message.conversation).session_per_thread &&
      message.conversation.kind == chat::Kind::channel) {
    found.session =
        SessionKey::at(config.sessions, found.agent, *account->platform, {message.conversation.id, message.thread});
  }
  if (facts.pressed) found.reply_to.thread = message.thread;
  if (card_answer) return {.reason = Reason::command, .route = std::move(found)};
  Decision decision = facts.pressed ? Decision{Reason::mentioned} : take_turns(config, *account, message, facts);
  if (wakes(decision.reason)) decision = hold_back(config, *account, message, facts, found).value_or(decision);
  decision.route = std::move(found);
  return decision;
}

}  // namespace crewd::routing
