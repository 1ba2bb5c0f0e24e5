#include <algorithm>
#include <tuple>

#include "crewd/agent/pauses.hpp"
#include "crewd/base/text.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/decisions/decisions.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/progress/troubles.hpp"
#include "crewd/queue/outbox.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/review/reviews.hpp"
#include "crewd/schedules/jobs.hpp"

namespace crewd::decisions {
namespace {

/// Ops may be waiting for something itself, but not for this long.
constexpr Duration longest_with_ops = 24h;
constexpr Duration undelivered_shown_for = 24h * 7;

Decision decision_for(const permissions::PendingApproval& approval) {
  return {.kind = DecisionKind::approval,
          .id = std::to_string(approval.id),
          .since = approval.asked_at,
          .agent = approval.agent,
          .thread = approval.thread,
          .title = fmt::format("{} asks to {}", approval.agent, approval.summary),
          .detail = approval.action,
          .reason = approval.reason,
          .next = fmt::format("`!approve {0}` or `!deny {0}` in its thread", approval.id),
          .buttons = {{"Approve", fmt::format("/approve {}", approval.id), chat::Button::Style::primary},
                      {"Deny", fmt::format("/deny {}", approval.id), chat::Button::Style::danger}}};
}

/// A question or a failure from below, and the thread that was called for it.
struct Call {
  progress::Trouble trouble;
  chat::Address thread;
};

std::vector<Call> calls_in(store::Database& db, int limit) {
  std::vector<Call> calls;
  for (progress::Trouble& trouble : progress::open_calls(db, limit)) {
    chat::Address thread = work::find(db, trouble.root).value_or(work::Work{}).thread;
    if (thread.conversation.empty() || !trouble.shown) thread = work::find(db, trouble.work).value().thread;
    calls.push_back({std::move(trouble), std::move(thread)});
  }
  return calls;
}

Decision decision_for(const Call& call) {
  const progress::Trouble& trouble = call.trouble;
  const bool asks = trouble.kind == progress::Trouble::Kind::question;
  return {.kind = asks ? DecisionKind::question : DecisionKind::failure,
          .id = std::to_string(trouble.work),
          .since = trouble.since,
          .agent = trouble.agent,
          .thread = call.thread,
          .title = fmt::format("{} {}: {}", trouble.agent, asks ? "is blocked" : "failed", excerpt(trouble.text, 160)),
          .detail = trouble.text,
          .next = "Reply in its thread, or `!stop` there"};
}

Decision decision_for(const agent::Pause& pause) {
  return {.kind = DecisionKind::budget,
          .id = pause.id,
          .since = pause.since,
          .agent = pause.agent,
          .thread = pause.thread,
          .title = fmt::format("{}'s work is paused by `{}`", pause.agent, pause.setting),
          .detail = "Paused: " + pause.reason,
          .next = fmt::format("`crewd continue {}`, or `!stop` in its thread", pause.id),
          .buttons = {pause.button()}};
}

Decision decision_for(const review::Review& review) {
  return {
      .kind = DecisionKind::review,
      .id = std::to_string(review.id),
      .since = review.asked_at,
      .agent = review.author,
      .thread = review.reviewer.empty() ? review.card : review.thread,
      .title = fmt::format("{}'s {} needs a review", review.author, review.title),
      .detail = review.request,
      .next = fmt::format("`crewd reviews show {0}`, then `crewd reviews decide {0} approve` or `reject`", review.id),
      .buttons = review::review_buttons(review.id)};
}

Decision decision_for(const crew::Discussion& discussion) {
  return {.kind = DecisionKind::discussion,
          .id = std::to_string(discussion.id),
          .since = discussion.updated_at,
          .agent = discussion.orchestrator,
          .thread = discussion.thread,
          .title = fmt::format("The discussion \"{}\" is paused", discussion.topic),
          .detail = fmt::format("{}, in round {} of {}", replace_all(name(discussion.halt), "_", " "), discussion.round,
                                discussion.max_rounds),
          .next = "Reply in its thread"};
}

Decision decision_for(const crew::TaskRecord& task) {
  return {.kind = DecisionKind::stalled_task,
          .id = std::to_string(task.id),
          .since = task.updated_at,
          .agent = task.agent,
          .thread = task.thread,
          .title = fmt::format("{}'s task \"{}\" has stalled", task.agent, task.title),
          .detail = task.note,
          .next = "Reply in its thread, or `!task cancel` there"};
}

Decision decision_for(const schedules::CronJob& job) {
  return {.kind = DecisionKind::paused_job,
          .id = job.id,
          .since = job.updated_at,
          .agent = job.agent,
          .thread = job.to,
          .title = fmt::format("{}'s job \"{}\" is paused", job.agent, job.name),
          .detail = job.note,
          .next = fmt::format("`crewd cron enable {}`", job.id)};
}

Decision decision_for(const queue::OutboxRow& post) {
  return {.kind = DecisionKind::undelivered,
          .id = std::to_string(post.id),
          .since = post.settled_at.value_or(post.added_at),
          .agent = post.agent,
          .thread = post.to,
          .title = fmt::format("A message was not delivered: {}", post.error),
          .detail = post.text,
          .next = "`crewd inbox --json` has its text"};
}

Decision decision_for(const queue::TimerRow& timer) {
  return {.kind = DecisionKind::failing_timer,
          .id = fmt::format("{}:{}", timer.kind, timer.key),
          .since = timer.first_due,
          .title = fmt::format("Timed work ({}) has failed and is overdue: {}", timer.kind, timer.error),
          .detail = timer.key,
          .next = "It is tried again, at least hourly. If it stays here, report it as a bug"};
}

}  // namespace

std::vector<Decision> decision_queue(store::Database& db, Time now, int limit) {
  std::vector<Decision> all;
  const auto add = [&](const auto& rows, auto waits) {
    int room = limit;
    for (const auto& row : rows) {
      if (waits(row) && room-- > 0) all.push_back(decision_for(row));
    }
  };
  const auto each = [](const auto& /*row*/) { return true; };
  add(permissions::pending_approvals(db), each);
  add(calls_in(db, limit), each);
  add(agent::open_pauses(db), each);
  add(review::pending_reviews(db, limit), [&](const review::Review& review) {
    return review.reviewer.empty() || now - review.asked_at > longest_with_ops;
  });
  add(crew::paused_discussions(db, limit), each);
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
