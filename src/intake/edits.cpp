// What an edit or a deletion does to a message that Admission has, or has yet to decide.
#include <algorithm>
#include <array>

#include "admission.hpp"

namespace crewd::intake {
namespace {

bool lacked_mention(const Recorded& decision) {
  using enum routing::Reason;
  constexpr std::array reasons{not_mentioned, someone_else_mentioned, another_bot_mentioned, another_bot_holds_thread};
  return std::ranges::any_of(reasons, [&](routing::Reason each) { return decision.reason == routing::name(each); });
}

}  // namespace

bool Admission::amend(store::Transaction& tx, const chat::Message& message) {
  const auto config = config_.get();
  const config::Account* account = config->find_account(message.account);
  if (account == nullptr || !history_.amend(tx, entry_of(*account, message))) return false;
  if (const auto decision = decision_on(db_, *config, message); decision && decision->woke()) {
    inbox_.reword(tx, wake_key(message.conversation.id, message.id, decision->agent), message.text);
  }
  return true;
}

void Admission::forget(store::Transaction& tx, const chat::Message& message) {
  history_.forget(tx, message.conversation.id, message.id);
  const auto earlier = decision_on(db_, *config_.get(), message);
  if (earlier && !inbox_.withdraw(tx, wake_key(message.conversation.id, message.id, earlier->agent))) return;
  Recorded recorded = record_of(message, {routing::Reason::deleted});
  recorded.decided_at = tx.now();
  record_decision(tx, recorded);
}

bool Admission::asks_anew(const chat::Message& message, const std::vector<std::string>& mentioned_before,
                          Time now) const {
  const auto is_added = [&](const routing::Bot& bot) {
    return bot.account == message.account && std::ranges::count(message.mentions, bot.user_id) > 0 &&
           std::ranges::count(mentioned_before, bot.user_id) == 0;
  };
  return now - message.sent_at <= live_age || std::ranges::any_of(bots_, is_added);
}

bool Admission::now_calls(const chat::Message& message) const {
  const auto config = config_.get();
  const auto earlier = decision_on(db_, *config, message);
  return earlier && lacked_mention(*earlier) &&
         routing::decide(*config, message, gather_facts(db_, *config, message, bots_)).reason ==
             routing::Reason::mentioned;
}

}  // namespace crewd::intake
