// Flow: patrol's timers and findings.
#include "crewd/phrases/board.hpp"

#include "../records/rows.hpp"
#include "flow.hpp"

namespace crewd::board {

void Flow::watch(store::Transaction& tx, const SubTask& sub, Duration waited) {
  const auto check = next_check(sub, config_.get()->board->patience, waited);
  if (!check) return timers_.cancel(tx, patrol_timer, sub.id);
  timers_.set(tx, {.kind = patrol_timer,
                   .key = sub.id,
                   .due = tx.now() + check->after - waited,
                   .data = std::to_string(check->after.count()),
                   .deadline = true});
}

void Flow::resolve(store::Transaction& tx, const SubTask& sub) {
  tx.run("UPDATE board_findings SET resolved_at = ? WHERE sub = ? AND resolved_at IS NULL", {tx.now(), sub.id});
}

void Flow::report(store::Transaction& tx, Finding finding) {
  finding = append(tx, std::move(finding));
  const std::string alert = phrases::patrol_alert(name(finding.severity), name(finding.type),
                                                  finding.description + " " + finding.action_taken);
  threads_.announce(tx, finding.task, config::BoardEvent::patrol_alert, std::string(trim(alert)));

  const auto agents = crew_members(tx.db(), *config_.get(), Role::patrol);
  const bool looking = std::ranges::any_of(open_duties(tx.db()), [&](const Duty& duty) {
    return duty.kind == Duty::Kind::inspect && duty.task == finding.task;
  });
  if (agents.empty() || looking || finding.severity == Severity::critical) return;
  duties_.give(
      tx,
      {.member = agents.front().id, .kind = Duty::Kind::inspect, .task = finding.task, .sub_task = finding.sub_task},
      fmt::format("{}\nLook into it. Block the sub-task if it will not recover, and reply with what you found.",
                  trim(alert)));
}

void Flow::check_score(store::Transaction& tx, const Member& member, std::string_view task) {
  constexpr std::int64_t run = 3;
  const auto latest = list_rewards(tx.db(), member.id, {.limit = run + 1}).items;
  const auto deductions =
      std::ranges::find_if(latest, [](const Reward& each) { return each.delta > 0; }) - latest.begin();
  if (deductions == 0) {
    tx.run("UPDATE board_findings SET resolved_at = ? WHERE sub = '' AND member = ? AND resolved_at IS NULL",
           {tx.now(), member.id});
  } else if (deductions == run) {
    report(tx, {.type = FindingType::score_drop,
                .task = std::string(task),
                .member = member.id,
                .description = phrases::losing_points(member.name, run)});
  }
}

}  // namespace crewd::board
