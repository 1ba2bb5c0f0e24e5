// The refusals that people are told about. The rest are only on record, for `crewd why`.
#include "crewd/base/log.hpp"
#include "crewd/intake/pairing.hpp"
#include "crewd/phrases/posting.hpp"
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

  switch (at_hand.decision.reason) {
    case Reason::needs_pairing:
      if (const auto code = request_pairing(tx, message.account, message.sender.id); !code.empty()) {
        tell(message.id, {message.account, message.conversation.id, message.thread},
             fmt::format("I don't know you yet. Ask whoever runs me to run `crewd pairing approve {} {}` within "
                         "the hour, then send your message again.",
                         config::platform_of(message.account).name, code));
      }
      break;
    case Reason::command_not_allowed:
      tell(message.id, thread, "Only an owner, or someone listed in `allowFrom`, can do that.");
      break;
    case Reason::too_many_bot_turns:
      tell(since_a_person_spoke(), thread,
           fmt::format("{}The bots have taken {} turns here with no person speaking, so I have paused them. "
                       "Reply to let them go on.",
                       who_started_it(), at_hand.facts.agent_turns));
      break;
    case Reason::handover_refused:
      tell(since_a_person_spoke(), thread,
           fmt::format("{}That mention did not wake {}. {}", who_started_it(), at_hand.decision.route.agent,
                       at_hand.detail));
      break;
    case Reason::too_old:
      tell(message.root() + ":" + local_time(tx.now(), "%F"),
           {message.account, message.conversation.id, message.root()},
           fmt::format("I missed this while I was offline. It is {} old, so I have not acted on it. "
                       "Ask again if you still need it.",
                       describe(tx.now() - message.sent_at)));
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
                   .text = phrases::away_too_long(chat::language_at(db_, to).value_or(chat::Language::english),
                                                  platform.title, hours),
                   .notice = true});
}

}  // namespace crewd::intake
