// The board's decisions, as pure functions: the state machine, points, patrol's deadlines and the next round's time.
#pragma once

#include "crewd/board/entities.hpp"
#include "crewd/schedules/schedule.hpp"

namespace crewd::board {

enum class Move { claim, start, submit, approve, reject, block, release, reassign, retry, cancel };

/// Where the move leads, or why it cannot be made from here.
[[nodiscard]] Result<Status> status_after(const SubTask& sub, Move move);

[[nodiscard]] constexpr bool is_unstarted(Status status) {
  return status == Status::pending || status == Status::assigned || status == Status::rework;
}

/// For a review's score of 1 to 5.
[[nodiscard]] constexpr int points_for(int score) { return score > 3 ? 5 : score < 3 ? -5 : 0; }

/// What patrol finds if the sub-task stays as it is for this long.
struct Check {
  Duration after{};
  FindingType type = FindingType::stuck;
  Severity severity = Severity::warning;
  bool operator==(const Check&) const = default;
};

/// The first check that falls later than `waited`. There is none for what is finished or waits for something else.
[[nodiscard]] std::optional<Check> next_check(const SubTask& sub, const config::BoardTimeouts& patience,
                                              Duration waited);

[[nodiscard]] schedules::Schedule schedule_of(const MainTask& task);
/// For a round that ends `now`. Empty when the schedule has run out.
[[nodiscard]] std::optional<Time> next_round_time(const MainTask& task, Duration between_rounds, Time now);

}  // namespace crewd::board
