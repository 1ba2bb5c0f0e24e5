// The `review` tool: the same verdict as the written form gives.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/crew/arguments.hpp"
#include "crewd/forms/reviews.hpp"

#include "review_records.hpp"
#include "review_service.hpp"

namespace crewd::review {
namespace {

Result<agent::Step> give_verdict(ReviewService& reviews, queue::Outbox& outbox, store::Transaction& tx,
                                 const agent::Call& call) {
  auto review = review_in(tx.db(), call.turn.session.key);
  if (!review) return fail("This review has been decided already.");
  Assessment given{.verdict = forms::read_verdict(text_at(call.arguments, "verdict")),
                   .notes = crew::prose_at(call.arguments, "notes")};
  std::ranges::transform(forms::review_dimensions, given.findings.begin(),
                         [&](std::string_view name) { return crew::prose_at(call.arguments, name); });
  extend(*review, given);
  if (const auto owed = missing(*review); !owed.empty()) return fail("The review lacks: {}.", join(owed, ", "));

  const std::string outcome = reviews.decide(tx, *review, call.turn.session.agent);
  if (!call.turn.reply_to().conversation.empty()) {
    outbox.add(tx, {.key = call.key,
                    .to = call.turn.reply_to(),
                    .text = forms::write_assessment(*review),
                    .agent = call.turn.session.agent,
                    .session = call.turn.session.key,
                    .hands_over = false});
  }
  return agent::Step(outcome + "\nIt is posted and the author is told.", agent::Finishes::yes);
}

}  // namespace

agent::StoreTool make_review_tool(store::Database& db, ReviewService& reviews, queue::Outbox& outbox) {
  model::ToolSpec spec{
      "review", "Give your verdict on the work under review, with a finding for each of the five dimensions.",
      R"({"type":"object","properties":{"consistency":{"type":"string"},"impact":{"type":"string"},)"
      R"("rollback":{"type":"string"},"cost":{"type":"string"},"security":{"type":"string"},"notes":{"type":"string"},)"
      R"("verdict":{"type":"string","enum":["approved","approved_with_notes","needs_revision","rejected"]}},)"
      R"("required":["consistency","impact","rollback","cost","security","verdict"]})"};
  return {.spec = std::move(spec),
          .offered =
              [&db](const agent::Turn& turn) {
                return turn.agent() != nullptr && turn.agent()->role == "ops" && review_in(db, turn.session.key);
              },
          .act = std::bind_front(give_verdict, std::ref(reviews), std::ref(outbox))};
}

}  // namespace crewd::review
