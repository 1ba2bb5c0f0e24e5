#include "typed_verdicts.hpp"

#include "crewd/permissions/typed_answers.hpp"
#include "crewd/queue/cards.hpp"
#include "crewd/review/reviews.hpp"

namespace crewd::review {

intake::Commands::Shorthand typed_verdicts(store::Database& db, const queue::Outbox& outbox) {
  return [&db, &outbox](const chat::Message& message, std::string_view text) -> std::optional<std::string> {
    const auto typed = permissions::parse_typed_answer(text);
    if (!typed || typed->answer == permissions::Answer::always) return std::nullopt;
    const chat::Address where{message.account, message.conversation.id, message.thread};
    std::vector<std::int64_t> open;
    for (const Review& review : pending_reviews(db, -1)) {
      const auto card = outbox.find(fmt::format("{}{}", card_prefix, review.id));
      if (card && typed->id.value_or(review.id) == review.id && queue::answers_card(db, *card, where, message.ordinal))
        open.push_back(review.id);
    }
    if (open.empty()) return std::nullopt;
    // With no number, the command says how to give one.
    if (open.size() > 1) return "/review";
    return fmt::format("/review {} {}", open.front(),
                       typed->answer == permissions::Answer::deny ? "reject" : "approve");
  };
}

}  // namespace crewd::review
