// The actions of executors, reviewers and patrol.
#include "request.hpp"

namespace crewd::board {
namespace {

Result<SubTask> own_sub_task(const Request& request) {
  auto sub = request.sub_task();
  if (!sub) return sub;
  if (sub->assignee != request.actor.id()) return fail(R"("{}" is not assigned to you.)", sub->name);
  return sub;
}

Result<Json> blocked_by(const Request& request, Result<SubTask> sub) {
  if (!sub) return std::unexpected(sub.error());
  const std::string who = request.actor.member ? request.actor.member->name : "A person";
  const std::string reason = request.text("reason");
  log_work(request, *sub, LogAction::blocked, reason);
  sub->note = trim(fmt::format("{} blocked it. {}", who, excerpt(reason, 1000)));
  return after_move(request, *sub, Move::block);
}

Result<SubTask> sub_task_to_judge(const Request& request, Review& review) {
  auto sub = request.sub_task();
  if (!sub) return sub;
  if (sub->assignee == request.actor.id()) return fail("Nobody reviews their own work.");
  CREWD_TRY(const auto& next, request.executor("rework_agent"));
  review.sub_task = sub->id;
  review.reviewer = request.actor.id();
  review.rework_agent = next;
  return sub;
}

Result<Json> judge_without_record(const Request& request, Verdict verdict) {
  Review review{.verdict = verdict};
  CREWD_TRY(auto&& sub, sub_task_to_judge(request, review));
  CREWD_TRY(request.flow.judge(request.tx, sub, review));
  return Json(sub);
}

}  // namespace

Result<Json> claim_sub_task(const Request& request) {
  CREWD_TRY(auto&& sub, request.sub_task());
  sub.assignee = request.actor.id();
  sub.session = request.text("session_id");
  return after_move(request, sub, Move::claim);
}

Result<Json> start_sub_task(const Request& request) {
  CREWD_TRY(auto&& sub, own_sub_task(request));
  request.read("session_id", sub.session);
  return after_move(request, sub, Move::start);
}

Result<Json> bind_session(const Request& request) {
  CREWD_TRY(auto&& sub, own_sub_task(request));
  if (sub.status != Status::in_progress) return fail(R"("{}" is not in progress.)", sub.name);
  sub.session = request.text("session_id");
  sub.updated_at = request.tx.now();
  write(request.tx, sub);
  return Json(sub);
}

Result<Json> submit_sub_task(const Request& request) {
  CREWD_TRY(auto&& sub, own_sub_task(request));
  const bool outside = request.actor.member->outside;
  const std::string session = outside ? request.text("session_id") : request.actor.session;
  if (sub.status == Status::in_progress && !session.empty() && session != sub.session) {
    return fail(R"(Another session is working on "{}".)", sub.name);
  }
  // OpenMOSS's client sends nothing here, and logs its delivery beforehand.
  if (!outside && request.text("summary").empty()) return fail("Give a summary: what you made, and in which files.");
  log_work(request, sub, LogAction::delivery, request.text("summary"));
  return after_move(request, sub, Move::submit);
}

Result<Json> release_sub_task(const Request& request) {
  CREWD_TRY(auto&& sub, own_sub_task(request));
  sub.chosen = false;
  return after_move(request, sub, Move::release);
}

Result<Json> give_up_sub_task(const Request& request) {
  const auto sub = own_sub_task(request);
  if (sub && sub->status == Status::review) return fail(R"("{}" has been submitted already.)", sub->name);
  return blocked_by(request, sub);
}

Result<Json> block_sub_task(const Request& request) { return blocked_by(request, request.sub_task()); }

Result<Json> review_sub_task(const Request& request) {
  Review review{.issues = request.text("issues"), .comment = request.text("comment")};
  CREWD_TRY(request.read_choice("result", review.verdict));
  const std::int64_t score = integer_at(request.arguments, "score");
  if (score < 1 || score > 5) return fail("score must be from 1 to 5.");
  review.score = static_cast<int>(score);
  if (review.verdict == Verdict::rejected && review.issues.empty())
    return fail("A rejection needs issues: what to fix.");
  CREWD_TRY(auto&& sub, sub_task_to_judge(request, review));

  const std::string author = sub.assignee;
  review = append(request.tx, review);
  CREWD_TRY(request.flow.judge(request.tx, sub, review));
  if (const int points = points_for(review.score); points != 0) {
    request.flow.award(request.tx,
                       {.member = author,
                        .sub_task = sub.id,
                        .reason = fmt::format(R"(Scored {} of 5 for "{}")", score, sub.name),
                        .delta = points},
                       sub.hops);
  }
  return Json(review);
}

Result<Json> complete_sub_task(const Request& request) { return judge_without_record(request, Verdict::approved); }

Result<Json> rework_sub_task(const Request& request) { return judge_without_record(request, Verdict::rejected); }

}  // namespace crewd::board
