// A cron expression, and the wall-clock times that it names. It knows nothing of time zones.
#pragma once

#include <bitset>
#include <optional>
#include <string_view>

#include <absl/time/civil_time.h>

#include "crewd/base/result.hpp"

namespace crewd::schedules {

class CronExpression {
 public:
  using Values = std::bitset<60>;

  [[nodiscard]] static Result<CronExpression> parse(std::string_view text);

  /// The first match that is not before `from`. Empty when there is none, as for 30 February.
  [[nodiscard]] std::optional<absl::CivilSecond> first_from(absl::CivilSecond from) const;
  [[nodiscard]] bool every_hour() const { return hours_.count() == 24; }

 private:
  [[nodiscard]] bool matches(absl::CivilDay day) const;

  Values seconds_, minutes_, hours_, days_, months_, weekdays_;
  bool last_day_ = false;
  /// Both kinds of day are restricted, so that either one is enough.
  bool either_day_ = false;
};

}  // namespace crewd::schedules
