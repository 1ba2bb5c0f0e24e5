#include "crewd/schedules/schedule.hpp"

#include <algorithm>

#include "crewd/base/find_zone.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/zones.hpp"

#include "expression.hpp"

namespace crewd::schedules {
namespace {

constexpr Duration shortest_interval = 1s;
constexpr Duration longest_interval = 24h * 3660;
/// Well inside what the clocks' types can hold.
constexpr Time latest_slot = std::chrono::sys_days(std::chrono::year(2200) / 1 / 1);

absl::Time to_absl(Time time) { return absl::FromUnixMillis(time.time_since_epoch().count()); }

Time from_absl(absl::Time time) { return Time(Duration(absl::ToUnixMillis(time))); }

/// Follows the wall clock forwards from `from`, and so never looks back into an hour that is about to be repeated.
std::optional<absl::Time> slot_from(const CronExpression& expression, const absl::TimeZone& zone,
                                    absl::CivilSecond from, absl::Time after) {
  for (auto match = expression.first_from(from); match; match = expression.first_from(*match + 1)) {
    const auto found = zone.At(*match);
    if (found.kind == absl::TimeZone::TimeInfo::SKIPPED) {
      if (!expression.every_hour() && found.trans > after) return found.trans;
    } else if (found.pre > after) {
      return found.pre;
    } else if (expression.every_hour() && found.post > after) {
      return found.post;
    }
  }
  return std::nullopt;
}

std::optional<absl::Time> next_cron_slot(const Schedule& schedule, absl::Time after) {
  const auto expression = CronExpression::parse(schedule.expression);
  const auto zone = find_zone(schedule.zone);
  if (!expression || !zone) return std::nullopt;
  const absl::CivilSecond now = absl::ToCivilSecond(after, *zone);
  const auto slot = slot_from(*expression, *zone, now + 1, after);

  const auto place = zone->At(now);
  const bool about_to_repeat = place.kind == absl::TimeZone::TimeInfo::REPEATED && after < place.trans;
  if (!about_to_repeat || !expression->every_hour() || (slot && *slot < place.trans)) return slot;
  return slot_from(*expression, *zone, absl::ToCivilSecond(place.trans, *zone), place.trans - absl::Seconds(1));
}

Result<> check_parts(const Schedule& schedule) {
  CREWD_TRY(check_zone(schedule.zone));
  if (schedule.at < Time() || schedule.at > latest_slot) return fail("The time must lie between 1970 and 2200.");
  if (schedule.kind == Schedule::Kind::every &&
      (schedule.every < shortest_interval || schedule.every > longest_interval)) {
    return fail("The interval must lie between a second and ten years.");
  }
  if (schedule.kind != Schedule::Kind::cron) return {};
  const auto expression = CronExpression::parse(schedule.expression);
  return expression ? Result<>() : std::unexpected(expression.error());
}

}  // namespace

Result<> check(const Schedule& schedule, Time now) {
  CREWD_TRY(check_parts(schedule));
  if (next_occurrence(schedule, now)) return {};
  if (schedule.kind == Schedule::Kind::cron) return fail(R"("{}" names a day that never comes.)", schedule.expression);
  return fail("{} has passed: it is now {}.", time_in(schedule.zone, schedule.at), time_in(schedule.zone, now));
}

std::optional<Time> next_occurrence(const Schedule& schedule, Time after) {
  if (schedule.kind == Schedule::Kind::cron) {
    const auto slot = next_cron_slot(schedule, to_absl(after));
    return slot ? std::optional(from_absl(*slot)) : std::nullopt;
  }
  if (schedule.at > after) return schedule.at;
  if (schedule.kind == Schedule::Kind::at || schedule.every <= 0ms) return std::nullopt;
  return schedule.at + ((after - schedule.at) / schedule.every + 1) * schedule.every;
}

std::optional<Time> latest_occurrence(const Schedule& schedule, Time after, Time up_to) {
  std::optional<Time> latest;
  // Bisects: no slot that is wanted lies after `up_to`, and `latest` is the last one up to `after`.
  while (after < up_to) {
    const Time middle = after + (up_to - after) / 2;
    if (const auto slot = next_occurrence(schedule, middle); slot && *slot <= up_to) {
      latest = after = *slot;
    } else {
      up_to = middle;
    }
  }
  return latest;
}

std::string schedule_text(const Schedule& schedule) {
  if (schedule.kind == Schedule::Kind::at) return "at " + iso_time(schedule.at);
  if (schedule.kind == Schedule::Kind::cron) {
    return schedule.zone.empty() ? schedule.expression : fmt::format("{} ({})", schedule.expression, schedule.zone);
  }
  constexpr std::pair<Duration, std::string_view> units[] = {
      {24h, "d"}, {1h, "h"}, {1min, "min"}, {1s, "s"}, {1ms, "ms"}};
  const auto* unit = std::ranges::find_if(units, [&](const auto& each) { return schedule.every % each.first == 0ms; });
  return fmt::format("every {} {}", schedule.every / unit->first, unit->second);
}

Result<Time> read_time(std::string_view text, const std::string& zone_name) {
  CREWD_TRY(const auto& zone, find_zone(zone_name));
  const std::string written = replace_all(upper(trim(text)), " ", "T");
  for (const char* format :
       {"%E4Y-%m-%dT%H:%M:%E*S%Ez", "%E4Y-%m-%dT%H:%M%Ez", "%E4Y-%m-%dT%H:%M:%E*S", "%E4Y-%m-%dT%H:%M", "%E4Y-%m-%d"}) {
    if (absl::Time time; absl::ParseTime(format, written, zone, &time, nullptr)) return from_absl(time);
  }
  return fail(R"("{}" is not a time. Write it as "2027-03-01T09:00:00+01:00".)", text);
}

Result<std::chrono::minutes> time_of_day(Time time, const std::string& zone_name) {
  CREWD_TRY(const auto& zone, find_zone(zone_name));
  const absl::CivilSecond wall = absl::ToCivilSecond(to_absl(time), zone);
  return wall.hour() * 1h + wall.minute() * 1min;
}

}  // namespace crewd::schedules
