#include <algorithm>
#include <tuple>

#include "crewd/agent/pauses.hpp"
#include "crewd/base/text.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/decisions/decisions.hpp"
#include "crewd/intake/pairing.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/phrases/approvals.hpp"
#include "crewd/phrases/decisions.hpp"
#include "crewd/progress/troubles.hpp"
#include "crewd/queue/outbox.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/review/reviews.hpp"
#include "crewd/schedules/jobs.hpp"

namespace crewd::decisions {
namespace {

namespace waiting = phrases::waiting;

/// Ops may be waiting for something itself, but not for this long.
constexpr Duration longest_with_ops = 24h;
constexpr Duration undelivered_shown_for = 24h * 7;

Decision decision_for(const permissions::PendingApproval& approval, chat::Language in) {
  return {.kind = DecisionKind::approval,
          .id = std::to_string(approval.id),
          .since = approval.asked_at,
          .agent = approval.agent,
          .thread = approval.thread,
          .title = waiting::approval(in, approval.agent, phrases::request_summary(in, approval.summary)),
          .detail = approval.action,
          .reason = approval.reason,
          .next = waiting::answer_approval(in, approval.id),
          .buttons = {{"Approve", fmt::format("/approve {}", approval.id), chat::Button::Style::primary},
                      {"Deny", fmt::format("/deny {}", approval.id), chat::Button::Style::danger}}};
}

/// A question or a failure from below, and the thread that was called for it.
struct Call {
  progress::Trouble trouble;
  chat::Address thread;
};

std::vector<Call> calls_in(store::Database& db, Time now, int limit) {
  std::vector<Call> calls;
  for (progress::Trouble& trouble : progress::open_calls(db, now, limit)) {
    chat::Address thread = work::find(db, trouble.root).value_or(work::Work{}).thread;
    if (thread.conversation.empty() || !trouble.shown) thread = work::find(db, trouble.work).value().thread;
    calls.push_back({std::move(trouble), std::move(thread)});
  }
  return calls;
}

Decision decision_for(const Call& call, chat::Language in) {
  const progress::Trouble& trouble = call.trouble;
  const bool asks = trouble.kind == progress::Trouble::Kind::question;
  return {.kind = asks ? DecisionKind::question : DecisionKind::failure,
          .id = std::to_string(trouble.work),
          .since = trouble.since,
          .agent = trouble.agent,
          .thread = call.thread,
          .title = (asks ? waiting::question : waiting::failure)(in, trouble.agent, excerpt(trouble.text, 160)),
          .detail = trouble.text,
          .next = trouble.calls() ? waiting::reply_or(in, "!stop") : waiting::reply(in)};
}

Decision decision_for(const agent::Pause& pause, chat::Language in) {
  return {.kind = DecisionKind::budget,
          .id = pause.id,
          .since = pause.since,
          .agent = pause.agent,
          .thread = pause.thread,
          .title = waiting::pause(in, pause.agent, pause.setting),
          .detail = waiting::pause_reason(in, pause.reason),
          .next = waiting::end_pause(in, pause.id),
          .buttons = {pause.button()}};
}

Decision decision_for(const review::Review& review, chat::Language in) {
  return {.kind = DecisionKind::review,
          .id = std::to_string(review.id),
          .since = review.asked_at,
          .agent = review.author,
          .thread = review.reviewer.empty() ? review.card : review.thread,
          .title = waiting::review(in, review.author, review.title),
          .detail = review.request,
          .next = waiting::decide_review(in, review.id),
          .buttons = review::review_buttons(review.id)};
}

Decision decision_for(const crew::Discussion& discussion, chat::Language in) {
  return {.kind = DecisionKind::discussion,
          .id = std::to_string(discussion.id),
          .since = discussion.updated_at,
          .agent = discussion.orchestrator,
          .thread = discussion.thread,
          .title = waiting::discussion(in, discussion.topic),
          .detail = waiting::halted_in_round(in, phrases::retell(in, replace_all(name(discussion.halt), "_", " ")),
                                             discussion.round, discussion.max_rounds),
          .next = waiting::reply(in)};
}

Decision decision_for(const intake::Pairing& pairing, chat::Language in) {
  return {.kind = DecisionKind::pairing,
          .id = pairing.code,
          .since = pairing.asked_at,
          .title = waiting::pairing(in, pairing.user, pairing.account),
          .detail = waiting::pairing_code(in, pairing.code),
          .next = fmt::format("`crewd pairing approve {}`", pairing.code)};
}

Decision decision_for(const crew::TaskRecord& task, chat::Language in) {
  // A reply does not review or unblock a sub-task.
  const bool is_on_board = task.session.starts_with("board:");
  return {.kind = DecisionKind::stalled_task,
          .id = std::to_string(task.id),
          .since = task.updated_at,
          .agent = task.agent,
          .thread = task.thread,
          .title = waiting::stalled_task(in, task.agent, task.title),
          .detail = task.note,
          .next = is_on_board ? fmt::format("`{}`", task.next_action) : waiting::reply_or(in, "!task cancel")};
}

Decision decision_for(const schedules::CronJob& job, chat::Language in) {
  return {.kind = DecisionKind::paused_job,
          .id = job.id,
          .since = job.updated_at,
          .agent = job.agent,
          .thread = job.to,
          .title = waiting::paused_job(in, job.agent, job.name),
          .detail = job.note,
          .next = fmt::format("`crewd cron enable {}`", job.id)};
}

Decision decision_for(const queue::OutboxRow& post, chat::Language in) {
  return {.kind = DecisionKind::undelivered,
          .id = std::to_string(post.id),
          .since = post.settled_at.value_or(post.added_at),
          .agent = post.agent,
          .thread = post.to,
          .title = waiting::undelivered(in, phrases::retell(in, post.error)),
          .detail = post.text,
          .next = waiting::see_its_text(in)};
}

Decision decision_for(const queue::TimerRow& timer, chat::Language in) {
  return {.kind = DecisionKind::failing_timer,
          .id = fmt::format("{}:{}", timer.kind, timer.key),
          .since = timer.first_due,
          .title = waiting::failing_timer(in, timer.kind, timer.error),
          .detail = timer.key,
          .next = waiting::timer_is_retried(in)};
}

}  // namespace

std::vector<Decision> decision_queue(store::Database& db, Time now, int limit, chat::Language language) {
  std::vector<Decision> all;
  const auto add = [&](const auto& rows, auto waits) {
    int room = limit;
    for (const auto& row : rows) {
      if (waits(row) && room-- > 0) all.push_back(decision_for(row, language));
    }
  };
  const auto each = [](const auto& /*row*/) { return true; };
  add(permissions::pending_approvals(db), each);
  add(calls_in(db, now, limit), each);
  add(agent::open_pauses(db), each);
  add(review::pending_reviews(db, limit), [&](const review::Review& review) {
    return review.reviewer.empty() || now - review.asked_at > longest_with_ops;
  });
  add(crew::paused_discussions(db, limit), each);
  add(intake::pairings(db, now), [](const intake::Pairing& pairing) { return !pairing.code.empty(); });
  add(crew::stalled_tasks(db, limit), each);
  add(schedules::list_jobs(db, ""),
      [](const schedules::CronJob& job) { return job.state == schedules::JobState::paused; });
  add(queue::Outbox(db).parked(limit), [&](const queue::OutboxRow& post) {
    return !progress::is_status(post) && now - post.settled_at.value_or(now) < undelivered_shown_for;
  });
  add(queue::Timers::failing(db, limit), each);
  std::ranges::sort(all, {}, [](const Decision& one) { return std::tie(one.kind, one.since, one.id); });
  return all;
}

}  // namespace crewd::decisions
