#include "machine.hpp"

#include <vector>

#include "crewd/phrases/board.hpp"

namespace crewd::board {
namespace {

struct Transition {
  std::string_view done;
  std::vector<Status> from;
  Status to;
};

Transition transition_of(const SubTask& sub, Move move) {
  using enum Status;
  switch (move) {
    case Move::claim:
      return {"claimed", {pending}, assigned};
    case Move::start:
      return {"started", {assigned, rework}, in_progress};
    case Move::submit:
      return {"submitted", {in_progress}, review};
    case Move::approve:
      return {"approved", {review}, done};
    case Move::reject:
      return {"rejected", {review}, rework};
    case Move::block:
      return {"blocked", {pending, assigned, in_progress, review, rework}, blocked};
    case Move::release:
      return {"released", {assigned, in_progress, rework}, pending};
    case Move::reassign:
      return {"reassigned", {pending, assigned, in_progress, rework, blocked}, assigned};
    case Move::retry:
      return {"retried", {blocked}, sub.submitted ? review : sub.assignee.empty() ? pending : assigned};
    case Move::cancel:
      return {"cancelled", {pending, assigned, in_progress, review, rework, blocked}, cancelled};
  }
  std::unreachable();
}

std::vector<Check> checks_for(const SubTask& sub, const config::BoardTimeouts& patience) {
  using enum FindingType;
  if (sub.finished() || sub.with_person || (is_unstarted(sub.status) && !sub.ready)) return {};
  if (sub.status == Status::in_progress) {
    return {{std::min(patience.slow, patience.timeout), timeout, Severity::warning},
            {patience.timeout, timeout, Severity::critical}};
  }
  if (sub.status == Status::blocked) return {{patience.stuck, stuck, Severity::critical}};
  const Check first = sub.status == Status::pending ? Check{patience.orphan, orphan} : Check{patience.stuck, stuck};
  return {first, {first.after + patience.stuck, first.type, Severity::critical}};
}

}  // namespace

Result<Status> status_after(const SubTask& sub, Move move) {
  const Transition transition = transition_of(sub, move);
  if (std::ranges::find(transition.from, sub.status) == transition.from.end()) {
    std::vector<std::string> needed;
    for (const Status status : transition.from) needed.emplace_back(name(status));
    return phrases::wrong_status.error(sub.name, transition.done, name(sub.status), join(needed, " or "));
  }
  if ((move == Move::claim || move == Move::start) && !sub.ready) {
    return fail(R"("{}" cannot be {} until its task is active and its inputs are done.)", sub.name, transition.done);
  }
  return transition.to;
}

std::optional<Check> next_check(const SubTask& sub, const config::BoardTimeouts& patience, Duration waited) {
  std::optional<Check> next;
  for (const Check& check : checks_for(sub, patience)) {
    if (check.after > waited && (!next || check.after == next->after)) next = check;
  }
  return next;
}

schedules::Schedule schedule_of(const MainTask& task) {
  return {.kind = schedules::Schedule::Kind::cron, .expression = task.schedule, .zone = task.zone};
}

std::optional<Time> next_round_time(const MainTask& task, Duration between_rounds, Time now) {
  // A round seems to have started in the future once a fast clock has been corrected.
  if (task.schedule.empty()) return std::max(now, std::min(now, task.round_started_at) + between_rounds);
  const auto next = schedules::next_occurrence(schedule_of(task), now);
  if (!next || task.round == 1 || *next > task.round_started_at) return next;
  const auto following = schedules::next_occurrence(schedule_of(task), *next);
  const bool ran_early = !following || *following > task.round_started_at;
  return ran_early ? following : next;
}

}  // namespace crewd::board
