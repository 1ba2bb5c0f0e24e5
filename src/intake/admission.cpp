#include "admission.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/phrases/commands.hpp"
#include "crewd/routing/context.hpp"

namespace crewd::intake {
namespace {

using routing::Reason;

queue::Wake wake_for(const Arrival& arrival, const routing::Facts& facts, const routing::Route& route) {
  const chat::Message& message = arrival.message;
  return {.key = wake_key(message.conversation.id, message.id, route.agent),
          .agent = route.agent,
          .session = route.session,
          .reply_to = route.reply_to,
          .origin = message.sender.is_bot() ? queue::Origin::outside_bot : queue::Origin::person,
          .sender = message.sender.id,
          .text = message.text,
          .message = message.id,
          .sender_name = message.sender.name,
          .from_owner = facts.owner,
          .files = message.files,
          .backlog = arrival.backlog,
          .conversation_name = message.conversation.name,
          .conversation_kind = message.conversation.kind,
          .at_home = route.at_home};
}

bool gets_history(const config::ContextRouter& router, const chat::Message& message, std::string_view agent) {
  const auto mode = routing::context_mode(router, agent, message.conversation, routing::Occasion::conversation);
  return routing::includes_history(router, {mode, message.text});
}

/// Why a message that is this account's to answer is not acted on after all.
std::optional<Reason> overtaken(const Arrival& arrival, const routing::Route& route, Duration max_age, Time now) {
  if (route.reply_to.thread.empty() ? arrival.answered_at_top : arrival.answered_in_thread) {
    return Reason::already_answered;
  }
  if (!arrival.from_history) max_age = std::max(max_age, live_age);
  if (now - arrival.message.written_at() > max_age) return Reason::too_old;
  return std::nullopt;
}

bool wants_acknowledgement(config::AckScope scope, chat::Kind kind, Reason reason) {
  if (scope == config::AckScope::all) return true;
  if (kind == chat::Kind::direct) return scope == config::AckScope::direct;
  return scope == config::AckScope::group_all ||
         (scope == config::AckScope::group_mentions && reason == Reason::mentioned);
}

}  // namespace

Admission::Admission(store::Database& db, const config::Live& config, const chat::Channels& channels,
                     chat::History& history, queue::Inbox& inbox, queue::Outbox& outbox, const Commands& commands)
    : db_(db),
      config_(config),
      channels_(channels),
      history_(history),
      inbox_(inbox),
      outbox_(outbox),
      commands_(commands),
      bots_(known_bots(db)) {
  outbox.on_settled([this](store::Transaction& tx, const queue::OutboxRow& row) { hand_over(tx, row); });
}

void Admission::learn(const routing::Bot& bot) {
  // The same bot may be on record under an account's earlier name.
  std::erase_if(bots_, [&](const auto& known) { return known.account == bot.account || known.user_id == bot.user_id; });
  bots_.push_back(bot);
}

std::vector<std::string> Admission::former_names(std::string_view account) const {
  const auto bot = std::ranges::find(bots_, account, &routing::Bot::account);
  std::vector<std::string> names;
  for (const routing::Bot& known : known_bots(db_)) {
    const bool same = bot != bots_.end() && known.user_id == bot->user_id && known.account != account;
    if (same && config_.get()->find_account(known.account) == nullptr) names.push_back(known.account);
  }
  return names;
}

bool Admission::is_echo(const chat::Message& message) const {
  return message.from_gateway && routing::sent_by(message, bots_) != nullptr &&
         (message.key.empty() || outbox_.is_our_stamp(message.key));
}

bool Admission::is_served(std::string_view account_id, const chat::Conversation& conversation) const {
  const auto config = config_.get();
  const config::Account* account = config->find_account(account_id);
  return account != nullptr && !routing::refuse_conversation(*account, conversation);
}

bool Admission::is_decided(const chat::Message& message) const {
  return decision_on(db_, *config_.get(), message).has_value();
}

Task<Arrival> Admission::identify(chat::Message message) const {
  const auto config = config_.get();
  const config::Account* account = config->find_account(message.account);
  const auto channel = channels_.find(message.account);
  std::optional<chat::Person> person;
  if (account != nullptr && channel && account->owners.empty() && !message.sender.is_bot() &&
      is_served(message.account, message.conversation)) {
    person = co_await channel->person(message.sender.id);
  }
  co_return Arrival{.message = std::move(message), .from_admin = person && person->is_admin};
}

std::optional<Invocation> Admission::command_in(const chat::Message& message, bool pressed) const {
  return pressed || config_.get()->commands.enabled ? commands_.parse(message) : std::nullopt;
}

chat::HistoryRow Admission::entry_of(const config::Account& account, const chat::Message& message) const {
  const routing::Bot* ours = routing::sent_by(message, bots_);
  const bool shown = ours != nullptr || routing::may_be_context(account, message);
  chat::HistoryRow entry{.conversation = message.conversation.id,
                         .id = message.id,
                         .ordinal = message.ordinal,
                         .root = message.root(),
                         .at = message.sent_at,
                         .author = message.sender.is_bot() ? chat::Author::outside_bot : chat::Author::person,
                         .sender = message.sender.id,
                         .sender_name = message.sender.name,
                         .text = shown ? message.text_with_files() : "",
                         .hidden = !shown,
                         .edited_at = message.edited_at};
  if (ours != nullptr) {
    entry.author = chat::Author::agent;
    entry.account = ours->account;
  } else if (shown && !message.sender.is_bot()) {
    const auto called = routing::addressees(*config_.get(), message, bots_);
    if (!called.empty()) entry.addressed = called.front();
  }
  return entry;
}

void Admission::remember(store::Transaction& tx, const chat::Message& message, bool is_command) {
  const auto config = config_.get();
  const config::Account* account = config->find_account(message.account);
  if (account == nullptr) return;
  chat::HistoryRow entry = entry_of(*account, message);
  entry.hidden = entry.hidden || is_command;
  history_.record(tx, entry);
}

void Admission::admit(store::Transaction& tx, const Arrival& arrival) {
  const chat::Message& message = arrival.message;
  const bool is_current = !message.edited_at || amend(tx, message);
  if (is_decided(message) && !(message.edited_at && is_current && now_calls(message))) return;
  const auto config = config_.get();
  const config::Account* account = config->find_account(message.account);
  auto command = command_in(message, arrival.pressed);

  Case at_hand{.arrival = arrival, .config = *config, .facts = gather_facts(db_, *config, message, bots_)};
  routing::Facts& facts = at_hand.facts;
  facts.owner = account != nullptr && routing::is_owner(*account, message.sender, arrival.from_admin);
  facts.command = command || arrival.pressed;
  facts.pressed = arrival.pressed;
  routing::Decision& decision = at_hand.decision = routing::decide(*config, message, facts);
  if (routing::wakes(decision.reason) || decision.reason == Reason::command) {
    const auto reason = overtaken(arrival, decision.route, config->limits.catch_up_age, tx.now());
    if (reason) decision = {.reason = *reason, .route = decision.route};
  }

  const bool stranger = decision.reason == Reason::needs_pairing || decision.reason == Reason::dm_not_allowed;
  if (!arrival.pressed && !stranger && is_served(message.account, message.conversation)) {
    remember_conversation(tx, message.conversation);
    remember(tx, message, facts.command);
  }
  if (routing::wakes(decision.reason)) {
    queue::Wake asked = wake_for(arrival, facts, decision.route);
    asked.fresh = !gets_history(*config->context, message, asked.agent);
    wake(tx, at_hand, asked);
    acknowledge(tx, at_hand);
  } else if (decision.reason == Reason::command) {
    queue::Wake asked = wake_for(arrival, facts, decision.route);
    const chat::Language in = chat::language_for(db_, asked.reply_to, message.text);
    std::string reply = phrases::unknown_command(in);
    if (command) {
      command->wake = asked;
      command->language = in;
      reply = phrases::command_failed(in);
      tx.contain(command->name, [&] { reply = commands_.run(tx, *command); });
    }
    if (!reply.empty()) {
      outbox_.add(tx, {.key = asked.key, .to = asked.reply_to, .text = reply, .agent = asked.agent, .notice = true});
    }
  }
  conclude(tx, at_hand);
}

Arrival Admission::arrival_of(const queue::OutboxRow& row, Time now) const {
  const auto speaker = std::ranges::find(bots_, row.to.account, &routing::Bot::account);
  return {
      .message = {.conversation = known_conversation(db_, row.to.conversation),
                  .id = row.message.empty() ? row.key : row.message,
                  .ordinal = INT64_MAX,  // It has only just been posted.
                  .thread = row.to.thread,
                  .sent_at = now,
                  .sender = speaker == bots_.end() ? chat::Sender{} : chat::Sender{speaker->user_id, speaker->bot_id},
                  .text = row.text}};
}

void Admission::pass_on(store::Transaction& tx, Case& at_hand, const queue::OutboxRow& row, bool invited) {
  if (routing::wakes(at_hand.decision.reason)) {
    queue::Wake handed = wake_for(at_hand.arrival, at_hand.facts, at_hand.decision.route);
    handed.origin = invited ? queue::Origin::reply : queue::Origin::agent;
    handed.sender = row.agent;
    handed.hops = row.hops;
    handed.work = row.work;
    wake(tx, at_hand, handed);
  }
  conclude(tx, at_hand);
}

void Admission::hand_over(store::Transaction& tx, const queue::OutboxRow& row) {
  if (row.notice || !row.hands_over || row.agent.empty() || !row.replaces.empty()) return;
  if (chat::mentions_in(row.text).empty()) return;
  Arrival arrival = arrival_of(row, tx.now());
  chat::Message& message = arrival.message;
  if (!message.sender.is_bot() || message.conversation.kind == chat::Kind::direct) return;
  if (row.message.empty() && message.thread.empty()) return;

  const auto config = config_.get();
  for (const routing::Bot& bot : bots_) {
    if (!chat::mentions(row.text, bot.user_id)) continue;
    message.account = bot.account;
    message.mentions = {bot.user_id};
    Case at_hand{.arrival = arrival, .config = *config, .facts = gather_facts(db_, *config, message, bots_)};
    at_hand.facts.from_agent = row.agent;
    at_hand.decision = routing::decide(*config, message, at_hand.facts);
    pass_on(tx, at_hand, row, was_invited(at_hand.decision.route));
  }
}

bool Admission::summon(store::Transaction& tx, const queue::OutboxRow& row, const Addressee& summons) {
  const auto config = config_.get();
  const routing::Route& route = summons.route;
  if (config->find_account(route.reply_to.account) == nullptr) return false;
  Arrival arrival = arrival_of(row, tx.now());
  arrival.message.account = route.reply_to.account;
  Case at_hand{.arrival = arrival, .config = *config, .decision = {.reason = Reason::mentioned, .route = route}};
  const auto& limit = config->limits.bot_turns;
  at_hand.facts.agent_turns = summons.counted ? history_.agent_turns(arrival.message, limit.value) : 0;
  if (at_hand.facts.agent_turns >= limit.value) at_hand.decision = {Reason::too_many_bot_turns, limit.source, route};
  const bool present = summons.own_bot ? was_invited(route) : history_.has_spoken(route.reply_to, route.agent);
  pass_on(tx, at_hand, row, summons.invited || present);
  return routing::wakes(at_hand.decision.reason);
}

/// Whether the agent is in the thread already, or a person has called it there or is talking in its own channel.
bool Admission::was_invited(const routing::Route& route) const {
  const chat::Address& thread = route.reply_to;
  return history_.has_spoken(thread, route.agent) || history_.was_addressed(thread) ||
         (route.at_home && (thread.thread.empty() || !history_.starter(thread).empty()));
}

void Admission::wake(store::Transaction& tx, Case& at_hand, const queue::Wake& wake) {
  if (const auto added = inbox_.add(tx, wake); !added) {
    at_hand.decision = {.reason = Reason::handover_refused, .route = at_hand.decision.route};
    at_hand.detail = added.error().message;
  }
}

void Admission::acknowledge(store::Transaction& tx, const Case& at_hand) const {
  const chat::Message& message = at_hand.arrival.message;
  const routing::Route& route = at_hand.decision.route;
  const config::Account* account = at_hand.config.find_account(message.account);
  const config::Agent* agent = at_hand.config.find_agent(route.agent);
  const auto channel = channels_.find(message.account);
  if (account == nullptr || agent == nullptr || !channel ||
      !wants_acknowledgement(account->ack_scope, message.conversation.kind, at_hand.decision.reason)) {
    return;
  }
  const std::string emoji = account->ack_reaction.value_or(agent->emoji.empty() ? "eyes" : agent->emoji);
  if (emoji.empty()) return;
  tx.after_commit(
      [channel, where = route.reply_to, id = message.id, emoji] { channel->acknowledge(where, id, emoji); });
}

void Admission::conclude(store::Transaction& tx, const Case& at_hand) {
  const chat::Message& message = at_hand.arrival.message;
  const routing::Decision& decision = at_hand.decision;
  Recorded recorded = record_of(message, decision);
  recorded.decided_at = tx.now();
  recorded.caught_up = at_hand.arrival.backlog;
  recorded.detail = at_hand.detail;
  record_decision(tx, recorded);
  log::debug("[{}] message {} in {}: {}", message.account, message.id, message.conversation.id,
             routing::name(decision.reason));
  if (decided_) tx.after_commit([this, reason = decision.reason] { decided_(reason); });
  explain_refusal(tx, at_hand);
}

}  // namespace crewd::intake
