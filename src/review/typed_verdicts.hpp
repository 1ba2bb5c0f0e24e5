// Deciding a review with one word, beside its card.
#pragma once

#include "crewd/intake/commands.hpp"
#include "crewd/queue/outbox.hpp"

namespace crewd::review {

/// The outbox key of a review's card is this and its number.
inline constexpr std::string_view card_prefix = "review-card:";

[[nodiscard]] intake::Commands::Shorthand typed_verdicts(store::Database& db, const queue::Outbox& outbox);

}  // namespace crewd::review
