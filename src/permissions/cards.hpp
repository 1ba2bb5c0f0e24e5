// Where an approval's card is posted, who is called to it, and its rewriting. Use from the event loop only.
#pragma once

#include "crewd/agent/runner.hpp"

#include "approval.hpp"

namespace crewd::permissions {

/// The approval whose card has this outbox key; empty for any other key.
[[nodiscard]] std::optional<std::int64_t> approval_of_card(std::string_view key);

class ApprovalCards {
 public:
  ApprovalCards(store::Database& db, const chat::Channels& channels, queue::Outbox& outbox);
  ApprovalCards(const ApprovalCards&) = delete;
  ApprovalCards& operator=(const ApprovalCards&) = delete;

  /// Sets the approval's `thread` and `origin`.
  void place(Approval& approval, const agent::Turn& turn) const;
  void post(store::Transaction& tx, const Approval& approval, const agent::Turn& turn);
  void close(store::Transaction& tx, const Approval& approval, bool always);
  void say_outcome_is_unknown(store::Transaction& tx, const Approval& approval);
  /// Whether the place is where the card is, or the card's own thread.
  [[nodiscard]] bool is_beside(const Approval& approval, const chat::Address& where) const;
  /// Whether a chat message is in the card's thread, and was not sent before the card.
  [[nodiscard]] bool can_answer(const Approval& approval, const chat::Address& where, std::string_view message) const;

 private:
  void link_from_origin(store::Transaction& tx, const queue::OutboxRow& card);
  [[nodiscard]] std::vector<std::string> owners_to_call(const Approval& approval, const agent::Turn& turn) const;

  store::Database& db_;
  const chat::Channels& channels_;
  queue::Outbox& outbox_;
};

}  // namespace crewd::permissions
