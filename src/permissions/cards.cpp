#include "cards.hpp"

#include <algorithm>
#include <array>

#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/phrases/approvals.hpp"
#include "crewd/queue/cards.hpp"
#include "crewd/queue/owners.hpp"

#include "wording.hpp"

namespace crewd::permissions {
namespace {

constexpr std::string_view card_key_prefix = "approval-card:";
constexpr std::size_t most_owners_called = 3;

std::string card_key(const Approval& approval) { return fmt::format("{}{}", card_key_prefix, approval.id); }

/// The card in the thread where the work was asked for, and what stands there when the card may not.
std::string copy_key(const Approval& approval) { return card_key(approval) + ":copy"; }
std::string hint_key(const Approval& approval) { return card_key(approval) + ":hint"; }

bool is_same_thread(const chat::Address& one, const chat::Address& other) {
  return one.conversation == other.conversation && one.thread == other.thread;
}

/// The agent's name goes only on what is posted in its own thread, since having spoken in one lets it be called there.
queue::Outgoing card_notice(const Approval& approval, const chat::Address& to, std::string key, std::string text) {
  const bool is_own = is_same_thread(to, approval.thread);
  return {.key = std::move(key),
          .to = to,
          .text = std::move(text),
          .agent = is_own ? approval.agent : "",
          .session = is_own ? approval.session : "",
          .notice = true};
}

}  // namespace

std::optional<std::int64_t> approval_of_card(std::string_view key) {
  if (!key.starts_with(card_key_prefix)) return std::nullopt;
  return to_integer(split(key.substr(card_key_prefix.size()), ':').front());
}

void ApprovalCards::place(Approval& approval, const agent::Turn& turn) const {
  std::vector<chat::Address> threads{turn.reply_to()};
  for (const work::Work& above : work::above_session(db_, turn.session.key)) threads.push_back(above.thread);
  std::erase_if(threads, [](const chat::Address& one) { return one.conversation.empty(); });
  // A job that posts nowhere may have been asked for in private.
  for (const work::Work& request : work::requests_behind(db_, turn.first().work)) {
    if (threads.empty() && !request.thread.conversation.empty()) threads.push_back(request.thread);
  }
  approval.thread = threads.empty() ? agent::workplace_of(*turn.config, approval.agent, {}) : threads.front();
  const chat::Address asked_in = work::origin_of(db_, turn.first().work).thread;
  approval.origin = !asked_in.conversation.empty() ? asked_in : threads.empty() ? approval.thread : threads.back();
}

std::string ApprovalCards::mentions_for(const Approval& approval, const agent::Turn& turn) const {
  const auto from_owner = std::ranges::find_if(turn.wakes, &queue::Item::from_owner);
  if (from_owner != turn.wakes.end() && !from_owner->sender.empty()) return fmt::format("<@{}> ", from_owner->sender);
  const std::vector<std::string> owners = queue::owners_to_call(
      db_, *turn.config, {approval.thread.account, approval.origin.conversation, approval.origin.thread});
  std::string mentions;
  for (const std::string& owner : std::span(owners).first(std::min(owners.size(), most_owners_called)))
    mentions += fmt::format("<@{}> ", owner);
  return mentions;
}

chat::Language ApprovalCards::language_of(const Approval& approval) const {
  return chat::language_at(db_, approval.origin).value_or(chat::language_of(approval.request.reason));
}

void ApprovalCards::post(store::Transaction& tx, const Approval& approval, const agent::Turn& turn) {
  if (approval.thread.conversation.empty()) return;
  const chat::Language in = language_of(approval);
  const auto post_at = [&](const chat::Address& to, const std::string& key, const std::string& mentions) {
    if (std::string preface = card_preface(approval, in); !preface.empty()) {
      outbox_.add(tx, card_notice(approval, to, key + ":action", std::move(preface)));
    }
    queue::Outgoing card = card_notice(approval, to, key, mentions + open_card(approval, in));
    card.buttons = card_buttons(approval, in);
    outbox_.add(tx, card);
  };
  const std::string owners = mentions_for(approval, turn);
  if (is_same_thread(approval.origin, approval.thread)) return post_at(approval.thread, card_key(approval), owners);

  // An owner who asked is called once, in their own thread. Anyone else's may be one that no owner reads.
  const work::Work origin = work::origin_of(db_, turn.first().work);
  const bool may_copy = audiences_.may_show(tx, turn.first().work, approval.origin).has_value();
  const bool calls_there = may_copy && origin.by_owner && !turn.attended();
  post_at(approval.thread, card_key(approval), calls_there ? "" : owners);
  if (may_copy)
    return post_at(approval.origin, copy_key(approval), calls_there ? fmt::format("<@{}> ", origin.sender) : "");
  outbox_.add(tx, card_notice(approval, approval.origin, hint_key(approval),
                              phrases::card_is_private(in, approval.agent, approval.id)));
}

void ApprovalCards::close(store::Transaction& tx, const Approval& approval, bool always) {
  if (approval.thread.conversation.empty()) return;
  const chat::Language in = language_of(approval);
  const auto rewrite = [&](const chat::Address& to, const std::string& key, std::string text) {
    queue::Outgoing card = card_notice(approval, to, key + ":closed", std::move(text));
    card.replaces = key;
    outbox_.add(tx, card);
  };
  const std::string closed = closed_card(approval, always, in);
  rewrite(approval.thread, card_key(approval), closed);
  if (outbox_.find(copy_key(approval))) rewrite(approval.origin, copy_key(approval), closed);
  if (outbox_.find(hint_key(approval)))
    rewrite(approval.origin, hint_key(approval), phrases::card_closed(in, approval.agent, approval.id));
}

void ApprovalCards::say_outcome_is_unknown(store::Transaction& tx, const Approval& approval) {
  const chat::Language in = language_of(approval);
  const std::string text = phrases::outcome_unknown(in, approval.id, summary_of(approval, in));
  outbox_.add(tx, card_notice(approval, approval.thread, card_key(approval) + ":unknown", text));
  if (outbox_.find(copy_key(approval)))
    outbox_.add(tx, card_notice(approval, approval.origin, copy_key(approval) + ":unknown", text));
}

bool ApprovalCards::is_beside(const Approval& approval, const chat::Address& where) const {
  if (where.conversation != approval.thread.conversation) return false;
  if (where.thread == approval.thread.thread) return true;
  const auto card = outbox_.find(card_key(approval));
  return card && !card->message.empty() && where.thread == card->message;
}

bool ApprovalCards::can_answer(const Approval& approval, const chat::Address& where, std::int64_t ordinal) const {
  return std::ranges::any_of(std::array{card_key(approval), copy_key(approval)}, [&](const std::string& key) {
    const auto card = outbox_.find(key);
    return card && queue::answers_card(db_, *card, where, ordinal);
  });
}

}  // namespace crewd::permissions
