#include "cards.hpp"

#include <algorithm>

#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/queue/owners.hpp"

#include "wording.hpp"

namespace crewd::permissions {
namespace {

constexpr std::string_view card_key_prefix = "approval-card:";
constexpr std::size_t most_owners_called = 3;

std::string card_key(const Approval& approval) { return fmt::format("{}{}", card_key_prefix, approval.id); }

bool is_same_thread(const chat::Address& one, const chat::Address& other) {
  return one.conversation == other.conversation && one.thread == other.thread;
}

queue::Outgoing card_notice(const Approval& approval, std::string_view suffix, std::string text) {
  return {.key = card_key(approval).append(suffix),
          .to = approval.thread,
          .text = std::move(text),
          .agent = approval.agent,
          .session = approval.session,
          .notice = true};
}

}  // namespace

std::optional<std::int64_t> approval_of_card(std::string_view key) {
  return key.starts_with(card_key_prefix) ? to_integer(key.substr(card_key_prefix.size())) : std::nullopt;
}

ApprovalCards::ApprovalCards(store::Database& db, const chat::Channels& channels, queue::Outbox& outbox)
    : db_(db), channels_(channels), outbox_(outbox) {
  outbox.on_settled([this](store::Transaction& tx, const queue::OutboxRow& row) { link_from_origin(tx, row); });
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
  approval.origin = threads.empty() ? approval.thread : threads.back();
}

std::vector<std::string> ApprovalCards::owners_to_call(const Approval& approval, const agent::Turn& turn) const {
  const auto from_owner = std::ranges::find_if(turn.wakes, &queue::Item::from_owner);
  if (from_owner != turn.wakes.end() && !from_owner->sender.empty()) return {from_owner->sender};
  std::vector<std::string> owners = queue::owners_to_call(
      db_, *turn.config, {approval.thread.account, approval.origin.conversation, approval.origin.thread});
  owners.resize(std::min(owners.size(), most_owners_called));
  return owners;
}

void ApprovalCards::post(store::Transaction& tx, const Approval& approval, const agent::Turn& turn) {
  if (approval.thread.conversation.empty()) return;
  if (std::string preface = card_preface(approval); !preface.empty()) {
    outbox_.add(tx, card_notice(approval, ":action", std::move(preface)));
  }
  queue::Outgoing card = card_notice(approval, "", open_card(approval, owners_to_call(approval, turn)));
  card.buttons = card_buttons(approval);
  outbox_.add(tx, card);
}

void ApprovalCards::close(store::Transaction& tx, const Approval& approval, bool always) {
  if (approval.thread.conversation.empty()) return;
  queue::Outgoing card = card_notice(approval, ":closed", closed_card(approval, always));
  card.replaces = card_key(approval);
  outbox_.add(tx, card);
}

void ApprovalCards::say_outcome_is_unknown(store::Transaction& tx, const Approval& approval) {
  const std::string text = fmt::format(
      "My database has been restored, and has no record of what became of request {} (to {}). It may have been done "
      "already, so I have closed it and will not run it. Ask again if you still need it.",
      approval.id, approval.request.summary);
  outbox_.add(tx, card_notice(approval, ":unknown", text));
}

bool ApprovalCards::is_beside(const Approval& approval, const chat::Address& where) const {
  if (where.conversation != approval.thread.conversation) return false;
  if (where.thread == approval.thread.thread) return true;
  const auto card = outbox_.find(card_key(approval));
  return card && !card->message.empty() && where.thread == card->message;
}

void ApprovalCards::link_from_origin(store::Transaction& tx, const queue::OutboxRow& card) {
  const auto id = approval_of_card(card.key);
  const auto approval = id ? find_approval(tx.db(), *id) : std::nullopt;
  if (!approval || approval->stage != Approval::Stage::pending || is_same_thread(approval->origin, card.to)) return;
  const auto channel = channels_.find(card.to.account);
  const std::string link = channel && !card.message.empty() ? channel->link(card.to, card.message) : "";
  const std::string where = link.empty() ? "`crewd approvals` shows it" : fmt::format("[answer it there]({})", link);
  outbox_.add(tx, {.key = card.key + ":link",
                   .to = approval->origin,
                   .text = fmt::format("**{}** waits for an owner's approval to {} (request {}): {}.", approval->agent,
                                       approval->request.summary, approval->id, where),
                   .notice = true});
}

bool ApprovalCards::can_answer(const Approval& approval, const chat::Address& where, std::string_view message) const {
  // A card at a channel's top level is also answered in its own thread.
  const auto card = outbox_.find(card_key(approval));
  const std::string posted = card ? card->message : "";
  if (is_same_thread(approval.thread, where)) return posted < message;
  return !posted.empty() && where.conversation == approval.thread.conversation && where.thread == posted;
}

}  // namespace crewd::permissions
