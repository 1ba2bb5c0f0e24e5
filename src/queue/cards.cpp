#include "crewd/queue/cards.hpp"

namespace crewd::queue {

bool answers_card(store::Database& db, const OutboxRow& card, const chat::Address& where, std::int64_t ordinal) {
  if (where.conversation != card.to.conversation) return false;
  if (where.thread != card.to.thread) return !card.message.empty() && where.thread == card.message;
  // An answer can arrive before the card's delivery is on record.
  const auto posted = chat::History(db).find(where.conversation, card.message);
  return !posted || posted->ordinal <= ordinal;
}

}  // namespace crewd::queue
