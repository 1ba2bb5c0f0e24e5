// Takes a review from its request to its effect. It goes to Ops, or to an owner when there is no Ops, when Ops is the
// author, and when Ops gives no whole verdict. Use from the event loop only.
#pragma once

#include "crewd/agent/tool.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/review/reviews.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::review {

class ReviewService {
 public:
  ReviewService(const config::Live& config, queue::Inbox& inbox, queue::Outbox& outbox, work::Audiences& audiences,
                crew::Tasks& tasks);

  /// Opens one review for the session's changes that have none.
  void review_changes(store::Transaction& tx, const agent::Turn& turn);
  /// Takes what the reviewer writes with a tool, ahead of its reply. True when that decides the review.
  bool overhear(store::Transaction& tx, const agent::Turn& turn, std::string_view words);
  /// Takes a written verdict from the reviewer's last words, or asks for what it lacks.
  void hear(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome);
  /// Gives the verdict its effect, tells the author's thread, and returns the same words.
  std::string decide(store::Transaction& tx, Review& review, std::string_view reviewer);
  /// Ends a pending review that has neither a task nor a change left.
  void withdraw_if_empty(store::Transaction& tx, Review review);

 private:
  /// Adds the findings in the words, and decides the review once it is whole. Returns what it still lacks.
  std::string take_findings(store::Transaction& tx, Review& review, std::string_view words);
  void review_task(store::Transaction& tx, const crew::TaskRecord& task, const crew::Closeout& closeout);
  void open(store::Transaction& tx, Review review, std::vector<RoleChange> changes);
  void wake_reviewer(store::Transaction& tx, const queue::OutboxRow& request);
  void ask_owner(store::Transaction& tx, Review& review, std::string_view why);
  void close_card(store::Transaction& tx, const Review& review, const std::string& text);
  std::string settle_changes(store::Transaction& tx, const Review& review);
  void tell_author(store::Transaction& tx, const Review& review, const std::string& text);

  const config::Live& config_;
  queue::Inbox& inbox_;
  queue::Outbox& outbox_;
  work::Audiences& audiences_;
  crew::Tasks& tasks_;
};

/// The `review` tool, which only the reviewer's session is offered.
[[nodiscard]] agent::StoreTool make_review_tool(store::Database& db, ReviewService& reviews, queue::Outbox& outbox);

}  // namespace crewd::review
