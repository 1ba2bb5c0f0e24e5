// A card is a post that waits for a decision. A bare word, such as "approve", counts only as an answer to one.
#pragma once

#include "crewd/queue/outbox.hpp"

namespace crewd::queue {

/// Whether a message there, with this ordinal, is beside the card and was not sent before it. A card at a top level is
/// also answered in its own thread.
[[nodiscard]] bool answers_card(store::Database& db, const OutboxRow& card, const chat::Address& where,
                                std::int64_t ordinal);

}  // namespace crewd::queue
