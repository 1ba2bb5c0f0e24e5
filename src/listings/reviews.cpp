// Edits to role files, and reviews.
#include "crewd/review/reviews.hpp"

#include "crewd/listings/definitions.hpp"

namespace crewd::listings {
namespace {

Json findings_of(const review::Review& review) {
  Json findings;
  for (std::size_t index = 0; index < review.findings.size(); ++index) {
    findings[std::string(forms::review_dimensions.at(index))] = review.findings.at(index);
  }
  return findings;
}

Rows list_role_changes(store::Database& db, const Arguments& given) {
  Listing listing{"No agent has edited its role files."};
  for (const review::RoleChange& change :
       review::list_changes(db, chosen_agent(given), row_limit(given), row_offset(given))) {
    const review::Review review = review::find_review(db, change.review).value_or(review::Review{});
    listing.rows.push_back({{"id", "id", change.id},
                            {"at", "at", change.at},
                            {"agent", "agent", change.agent},
                            {"file", "file", change.file},
                            {"state", "state", name(change.state)},
                            {"reason", "reason", change.reason},
                            {"review", change.review == 0 ? std::nullopt : std::optional(change.review)},
                            {"note", change.note},
                            {"findings", findings_of(review)},
                            {"reviewNotes", review.notes},
                            {"path", (change.root / change.file).string()},
                            {"diff", review::diff_of(change)}});
  }
  return listing;
}

Rows list_ops_reviews(store::Database& db, const Arguments& given) {
  Listing listing{"Nothing has needed a review."};
  const auto task = given.number("--task");
  for (const review::Review& review :
       task ? review::reviews_of(db, *task, row_limit(given)) : review::list_reviews(db, row_limit(given))) {
    listing.rows.push_back({{"id", "id", review.id},
                            {"askedAt", "asked", review.asked_at},
                            {"author", "author", review.author},
                            {"title", "of", review.title},
                            {"reviewer", "reviewer", review.reviewer.empty() ? "an owner" : review.reviewer},
                            {"verdict", "verdict", name(review.verdict)},
                            {"notes", "notes", review.notes},
                            {"findings", findings_of(review)},
                            {"decidedAt", review.decided_at}});
  }
  return listing;
}

}  // namespace

Definition changes() {
  return {"changes",
          "List agents' edits to their role files and the handbook",
          {agent_option(), limit_option(), offset_option()},
          list_role_changes};
}

Definition reviews() {
  return {"reviews",
          "List the reviews of S tasks and self-updates",
          {{"--task", "Only this task's", Takes::number}, limit_option()},
          list_ops_reviews};
}

}  // namespace crewd::listings
