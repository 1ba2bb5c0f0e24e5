// Flow: sub-tasks, their reviews, and patrol's checks on them.
#include "crewd/phrases/board.hpp"

#include "../records/rows.hpp"
#include "flow.hpp"
#include "folders.hpp"

namespace crewd::board {
namespace {

bool has_reviewer(store::Database& db, const SubTask& sub) {
  return std::ranges::any_of(
      leaderboard(db), [&](const Member& each) { return each.serves_as(Role::reviewer) && each.id != sub.assignee; });
}

std::string member_name(store::Database& db, const std::string& id) {
  return find_member(db, id).value_or(Member{.name = id}).name;
}

std::string review_notice(store::Database& db, const SubTask& sub, const Review& review) {
  const auto& verdict = review.verdict == Verdict::approved ? phrases::step_approved : phrases::step_rejected;
  std::vector<std::string> parts{verdict(language_of(find_task(db, sub.task).value()), sub.name),
                                 member_name(db, sub.assignee),
                                 review.score == 0 ? "" : fmt::format("⭐{}/5", review.score),
                                 excerpt(review.comment, 500), excerpt(review.issues, 1000)};
  std::erase(parts, "");
  return join(parts, " | ");
}

}  // namespace

bool may_start(store::Database& db, const SubTask& sub, const MainTask& task) {
  return is_unstarted(sub.status) && task.running() && inputs_finished(db, sub.id);
}

void Flow::record(store::Transaction& tx, SubTask& sub, const MainTask& task) {
  sub.ready = may_start(tx.db(), sub, task);
  sub.updated_at = tx.now();
  write(tx, sub);
  resolve(tx, sub);
  watch(tx, sub);
}

void Flow::refresh(store::Transaction& tx, SubTask& sub, const MainTask& task) {
  if (sub.ready != may_start(tx.db(), sub, task)) record(tx, sub, task);
}

Result<> Flow::set_inputs(store::Transaction& tx, SubTask& sub, std::span<const std::string> inputs) {
  const std::vector<std::string> later = with_all_that_follow(tx.db(), sub.id);
  for (const std::string& input : inputs) {
    if (!std::ranges::binary_search(later, input)) continue;
    return fail(R"("{}" cannot come after "{}": that would be a cycle, and neither could start.)", sub.name,
                find_sub_task(tx.db(), input).value().name);
  }
  write_inputs(tx, sub.id, inputs);
  refresh(tx, sub, find_task(tx.db(), sub.task).value());
  return {};
}

Result<> Flow::move(store::Transaction& tx, SubTask& sub, Move move) {
  CREWD_TRY(const auto& status, status_after(sub, move));
  const bool was_with_person = std::exchange(sub.with_person, false);
  sub.submitted = move == Move::block && sub.status == Status::review;
  sub.status = status;
  if (move != Move::block) sub.note.clear();
  if (move == Move::release) sub.assignee.clear();
  if (move >= Move::block) sub.session.clear();
  if (move == Move::approve) sub.completed_at = tx.now();

  MainTask task = find_task(tx.db(), sub.task).value();
  record(tx, sub, task);
  // Whoever starts a sub-task has just been given the duty.
  if (move != Move::start) Duties::end_for_sub_task(tx, sub.id);
  const bool first_start = move == Move::start && task.status == TaskStatus::active;
  if (first_start) task.status = TaskStatus::in_progress;
  if (first_start || was_with_person) save(tx, task);
  if (sub.status == Status::review && !has_reviewer(tx.db(), sub)) {
    threads_.post(tx, sub.task, phrases::step_has_no_reviewer(language_of(task), sub.name, short_id(sub.id)));
  }
  if (sub.finished() && task.status != TaskStatus::cancelled) pass_on(tx, sub, task);
  return {};
}

void Flow::pass_on(store::Transaction& tx, const SubTask& finished, const MainTask& task) {
  for (SubTask& next : dependents_of(tx.db(), finished.id)) {
    if (finished.status == Status::cancelled && is_unstarted(next.status)) {
      block(tx, next, phrases::input_cancelled(finished.name)).value();
    } else {
      refresh(tx, next, task);
    }
  }
  finish_round(tx, task);
}

Result<> Flow::block(store::Transaction& tx, SubTask& sub, std::string why) {
  sub.note = std::move(why);
  return move(tx, sub, Move::block);
}

void Flow::call_person(store::Transaction& tx, SubTask& sub) {
  sub.with_person = true;
  write(tx, sub);
  watch(tx, sub);
  Duties::end_for_sub_task(tx, sub.id);
  MainTask task = find_task(tx.db(), sub.task).value();
  save(tx, task);
  threads_.call(tx, sub.task,
                phrases::step_needs_person(language_of(task), sub.name, excerpt(sub.note, 4000), short_id(sub.id)));
}

Result<> Flow::judge(store::Transaction& tx, SubTask& sub, const Review& review) {
  const bool approved = review.verdict == Verdict::approved;
  const Move verdict = approved ? Move::approve : Move::reject;
  CREWD_TRY(status_after(sub, verdict));
  threads_.announce(tx, sub.task, approved ? config::BoardEvent::task_completed : config::BoardEvent::review_rejected,
                    review_notice(tx.db(), sub, review));
  if (approved) return move(tx, sub, verdict);

  ++sub.rework_count;
  if (!review.rework_agent.empty()) sub.assignee = review.rework_agent;
  move(tx, sub, verdict).value();
  if (const auto next = find_member(tx.db(), sub.assignee); !next || !next->serves_as(Role::executor)) {
    sub.assignee.clear();
    return block(tx, sub, phrases::author_gone());
  }
  if (sub.rework_count < config_.get()->board->max_rework) return {};
  block(tx, sub, phrases::rejected_often(sub.rework_count)).value();
  report(tx, {.type = FindingType::rework_overflow,
              .severity = Severity::critical,
              .task = sub.task,
              .sub_task = sub.id,
              .member = sub.assignee,
              .description = phrases::step_rejected_often(sub.name, sub.rework_count),
              .action_taken = phrases::left_to_planner()});
  return {};
}

Reward Flow::award(store::Transaction& tx, Reward reward, int hops) {
  reward = append(tx, std::move(reward));
  const Member member = find_member(tx.db(), reward.member).value();
  const std::string task = find_sub_task(tx.db(), reward.sub_task).value_or(SubTask{}).task;
  check_score(tx, member, task);
  const bool reflecting = std::ranges::any_of(open_duties(tx.db()), [&](const Duty& duty) {
    return duty.kind == Duty::Kind::reflect && duty.member == member.id && duty.sub_task == reward.sub_task;
  });
  const auto config = config_.get();
  if (reward.delta < 0 && !reflecting && hops <= config->limits.hops && config->board->members.contains(member.id)) {
    duties_.give(tx, {.member = member.id, .kind = Duty::Kind::reflect, .task = task, .sub_task = reward.sub_task},
                 fmt::format("You lost {} points: {}\nReply with your reflection, in two sentences: the mistake, and "
                             "how you will avoid it. You will be shown it with future work. Do nothing else now.",
                             -reward.delta, reward.reason),
                 hops);
  }
  return reward;
}

void Flow::relieve(store::Transaction& tx, const Member& member) {
  for (const Duty& duty : open_duties(tx.db())) {
    if (duty.member == member.id) Duties::end(tx, duty);
  }
  for (SubTask& sub : subs_where(tx.db(), "+assignee = ? AND status IN (?, ?, ?)",
                                 {member.id, Status::assigned, Status::in_progress, Status::rework})) {
    sub.assignee.clear();
    block(tx, sub, phrases::no_longer_executor(member.name)).value();
  }
  if (member.role != Role::reviewer) return;
  for (SubTask& sub : subs_where(tx.db(), "status = ?", {Status::review})) {
    if (has_reviewer(tx.db(), sub)) continue;
    block(tx, sub, phrases::no_longer_reviewer(member.name)).value();
    call_person(tx, sub);
  }
}

bool Flow::is_queued(store::Database& db, const SubTask& sub) const {
  if (!is_unstarted(sub.status)) return false;
  return std::ranges::any_of(leaderboard(db), [&](const Member& each) {
    if (!each.serves_as(Role::executor) || (!sub.assignee.empty() && sub.assignee != each.id)) return false;
    return !each.outside ||
           !subs_where(db, "status = ? AND +assignee = ? LIMIT 1", {Status::in_progress, each.id}).empty();
  });
}

void Flow::check(store::Transaction& tx, SubTask sub, Duration waited) {
  const auto due = next_check(sub, config_.get()->board->patience, waited - 1ms);
  // The limit may have been changed since the timer was set.
  if (!due || due->after > waited) return watch(tx, sub, due ? waited : 0ms);
  // An executor will take it once it is free, and what keeps that executor busy is being watched.
  if (is_queued(tx.db(), sub)) return watch(tx, sub);

  Finding finding{.type = due->type,
                  .severity = due->severity,
                  .task = sub.task,
                  .sub_task = sub.id,
                  .member = sub.assignee,
                  .description = phrases::step_lapsed(sub.name, name(sub.status), describe(waited))};
  if (due->severity == Severity::warning) {
    watch(tx, sub, waited);
  } else if (sub.status == Status::blocked) {
    call_person(tx, sub);
    finding.action_taken = phrases::called_person();
  } else {
    block(tx, sub, phrases::it_lapsed(name(sub.status), describe(waited))).value();
    finding.action_taken = phrases::left_to_planner();
  }
  report(tx, std::move(finding));
}

}  // namespace crewd::board
