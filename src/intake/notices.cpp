// The refusals that people are told about. The rest are only on record, for `crewd why`.
#include "crewd/base/log.hpp"
#include "crewd/intake/pairing.hpp"
#include "crewd/phrases/posting.hpp"
#include "crewd/phrases/refusals.hpp"
#include "crewd/queue/owners.hpp"

#include "admission.hpp"

namespace crewd::intake {
namespace {

std::string mention_all(const std::vector<std::string>& users) {
  std::string text;
  for (const std::string& user : users) text += fmt::format("<@{}> ", user);
  return text;
}

}  // namespace

void Admission::explain_refusal(store::Transaction& tx, const Case& at_hand) {
  using routing::Reason;
  const chat::Message& message = at_hand.arrival.message;
  const chat::Address& thread = at_hand.decision.route.reply_to;
  const auto tell = [&](std::string_view once_per, const chat::Address& to, std::string text) {
    const auto key = fmt::format("{}:{}:{}", routing::name(at_hand.decision.reason), to.conversation, once_per);
    outbox_.add(tx, {.key = key, .to = to, .text = std::move(text), .notice = true});
  };
  const auto since_a_person_spoke = [&] {
    return thread.thread.empty() ? local_time(tx.now(), "%F %H")
                                 : thread.thread + ":" + history_.last_from_person(thread);
  };
  const auto who_started_it = [&] {
    const std::string starter = history_.starter(thread);
    return mention_all(starter.empty() ? at_hand.config.find_account(message.account)->owners : std::vector{starter});
  };

  // Most refusals are told to nobody, so it is looked up only for those that are.
  const auto in = [&] { return chat::language_for(db_, thread, message.text); };

  switch (at_hand.decision.reason) {
    case Reason::needs_pairing:
      if (const auto code = request_pairing(tx, message.account, message.sender.id); !code.empty()) {
        tell(message.id, {message.account, message.conversation.id, message.thread},
             phrases::pair_first(in(), config::platform_of(message.account).name, code));
      }
      break;
    case Reason::command_not_allowed:
      tell(message.id, thread, phrases::not_allowed(in()));
      break;
    case Reason::too_many_bot_turns:
      tell(since_a_person_spoke(), thread, phrases::bots_paused(in(), who_started_it(), at_hand.facts.agent_turns));
      break;
    case Reason::handover_refused:
      tell(since_a_person_spoke(), thread,
           phrases::mention_refused(in(), who_started_it(), at_hand.decision.route.agent,
                                    phrases::retell(in(), at_hand.detail)));
      break;
    case Reason::too_old:
      tell(message.root() + ":" + local_time(tx.now(), "%F"),
           {message.account, message.conversation.id, message.root()},
           phrases::missed_offline(in(), describe(tx.now() - message.sent_at)));
      break;
    default:
      break;
  }
}

void Admission::say_messages_expired(store::Transaction& tx, const std::string& account, Time since) {
  const config::Platform& platform = config::platform_of(account);
  const std::int64_t hours = platform.can.keeps_events_for / 1h;
  log::warn("[{}] away for over {} hours, so {} may have dropped messages", account, hours, platform.title);
  const auto owners = queue::owners_to_call(db_, *config_.get(), {account});
  if (owners.empty()) return;
  const chat::Address to{account, owners.front(), ""};
  outbox_.add(tx, {.key = fmt::format("expired:{}:{}", account, since.time_since_epoch().count()),
                   .to = to,
                   .text = phrases::away_too_long(chat::language_for(db_, to), platform.title, hours),
                   .notice = true});
}

}  // namespace crewd::intake
