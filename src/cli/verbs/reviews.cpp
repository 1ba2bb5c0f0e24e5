// crewd changes and crewd reviews
#include "crewd/review/reviews.hpp"

#include "crewd/base/text.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Outcome show_role_change(const Call& call) {
  CREWD_TRY(const auto& db, read_database(call));
  const auto change = review::find_change(*db, call.number("id").value_or(0));
  if (!change) return fail("There is no change {}. `crewd changes` lists them.", call.text("id"));
  print_field("File", (change->root / change->file).string());
  print_field("By", fmt::format("{}, {}", change->agent, local_time(change->at)));
  print_field("Reason", change->reason);
  print_field("State", fmt::format("{} {}", name(change->state), change->note));
  print("\n" + review::diff_of(*change));
  return {};
}

Task<Outcome> revert_role_change(const Call& call) {
  const Json body{{"id", call.number("id").value_or(0)}, {"force", call.has("--force")}};
  CREWD_CO_TRY(const auto& reverted, co_await change_state(call, "changes/revert", body));
  const std::string said =
      fmt::format("The change to {} is undone. {}", text_at(reverted, "path"), text_at(reverted, "note"));
  print(fmt::format("{}\n", trim(said)));
  co_return Outcome();
}

Outcome show_ops_review(const Call& call) {
  CREWD_TRY(const auto& db, read_database(call));
  const auto review = review::find_review(*db, call.number("id").value_or(0));
  if (!review) return fail("There is no review {}. `crewd reviews` lists them.", call.text("id"));
  print(review->request + "\n\n");
  for (std::size_t index = 0; index < review->findings.size(); ++index) {
    if (!review->findings.at(index).empty())
      print_field(forms::review_dimensions.at(index), review->findings.at(index));
  }
  print_field("verdict", fmt::format("{} {}", name(review->verdict), review->notes));
  return {};
}

Task<Outcome> decide_ops_review(const Call& call) {
  const Json body{
      {"id", call.number("id").value_or(0)}, {"verdict", call.text("verdict")}, {"notes", call.text("--notes")}};
  CREWD_CO_TRY(const auto& decided, co_await change_state(call, "reviews/decide", body));
  print(text_at(decided, "outcome") + "\n");
  co_return Outcome();
}

}  // namespace

void add_review_verbs(Verbs& verbs) {
  const Option id{"id", "Its number", Takes::number, true};
  verbs.push_back(listing_verb(listings::changes()));
  verbs.push_back({"changes show", "Show an edit's diff and reason", {id}, show_role_change});
  verbs.push_back({"changes revert",
                   "Undo an edit, and keep later ones",
                   {id, {"--force", "Also undo later edits that overlap it, and keep a copy"}},
                   revert_role_change});
  verbs.push_back(listing_verb(listings::reviews()));
  verbs.push_back({"reviews show", "Show what is under review, and the findings", {id}, show_ops_review});
  verbs.push_back(
      {"reviews decide",
       "Decide a pending review as the owner",
       {id, {"verdict", "approve, revise or reject", Takes::text, true}, {"--notes", "For the author", Takes::text}},
       decide_ops_review});
}

}  // namespace crewd::cli
