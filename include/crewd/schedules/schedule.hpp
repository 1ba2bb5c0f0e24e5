// When something recurs: once, at an interval, or by a cron expression in a time zone. Pure functions, safe on any
// thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crewd/base/clock.hpp"
#include "crewd/base/result.hpp"

namespace crewd::schedules {

struct Schedule {
  /// Stored as numbers.
  enum class Kind { at = 0, every = 1, cron = 2 };
  Kind kind = Kind::at;
  /// The one slot, or the time from which intervals are counted.
  Time at;
  Duration every{};
  /// Five fields, or six with seconds first, or a name such as `@daily`.
  std::string expression;
  std::string zone;  ///< "Europe/Berlin"; empty for the host's.

  bool operator==(const Schedule&) const = default;
};

/// Says what is wrong with a schedule, including that it has no slot after `now`.
[[nodiscard]] Result<> check(const Schedule& schedule, Time now);

/// The first slot later than `after`; empty when there is none, or the schedule is not valid.
/// A time that daylight saving skips falls at the end of the gap, and one that it repeats counts once. An expression
/// that names every hour follows real time instead.
[[nodiscard]] std::optional<Time> next_occurrence(const Schedule& schedule, Time after);

/// The last slot with `after < slot <= up_to`, in time that does not grow with the number of slots between them.
[[nodiscard]] std::optional<Time> latest_occurrence(const Schedule& schedule, Time after, Time up_to);

/// "every 30 min", "0 9 * * 1-5 (Europe/Berlin)"
[[nodiscard]] std::string schedule_text(const Schedule& schedule);

/// ISO 8601. A time without an offset is in `zone`, or with no zone, in the host's.
[[nodiscard]] Result<Time> read_time(std::string_view text, const std::string& zone);

/// What the clock on the wall shows there.
[[nodiscard]] Result<std::chrono::minutes> time_of_day(Time time, const std::string& zone);

}  // namespace crewd::schedules
