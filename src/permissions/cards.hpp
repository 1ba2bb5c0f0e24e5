// Where an approval's card is posted, who is called to it, and its rewriting. It goes to the thread that asks, and
// to the one where the work was asked for. Use from the event loop only.
#pragma once

#include "crewd/agent/runner.hpp"
#include "crewd/chat/language.hpp"

#include "approval.hpp"

namespace crewd::permissions {

/// The approval that a post with this outbox key is about; empty for any other key.
[[nodiscard]] std::optional<std::int64_t> approval_of_card(std::string_view key);

class ApprovalCards {
 public:
  ApprovalCards(store::Database& db, queue::Outbox& outbox, work::Audiences& audiences)
      : db_(db), outbox_(outbox), audiences_(audiences) {}

  /// Sets the approval's `thread` and `origin`.
  void place(Approval& approval, const agent::Turn& turn) const;
  void post(store::Transaction& tx, const Approval& approval, const agent::Turn& turn);
  void close(store::Transaction& tx, const Approval& approval, bool always);
  void say_outcome_is_unknown(store::Transaction& tx, const Approval& approval);
  /// Whether the place is where the card is, or the card's own thread.
  [[nodiscard]] bool is_beside(const Approval& approval, const chat::Address& where) const;
  /// Whether a chat message is in the thread of either card, and was not sent before the card.
  [[nodiscard]] bool can_answer(const Approval& approval, const chat::Address& where, std::int64_t ordinal) const;

 private:
  [[nodiscard]] chat::Language language_of(const Approval& approval) const;
  [[nodiscard]] std::string mentions_for(const Approval& approval, const agent::Turn& turn) const;

  store::Database& db_;
  queue::Outbox& outbox_;
  work::Audiences& audiences_;
};

}  // namespace crewd::permissions
