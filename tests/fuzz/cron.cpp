// A cron expression, and the time from which its next slot is sought, in zones with unusual clock changes.
#include "crewd/schedules/schedule.hpp"

#include "fuzz.hpp"

namespace crewd::fuzz {
namespace {

void check_slots(const schedules::Schedule& schedule, Time now) {
  const auto next = schedules::next_occurrence(schedule, now);
  expect(schedules::check(schedule, now).has_value() == next.has_value(), "a schedule is accepted if it has a slot");
  if (!next) return;
  expect(*next > now, "the next slot lies ahead");
  for (const Time later : {now + (*next - now) / 2, *next - 1ms}) {
    expect(schedules::next_occurrence(schedule, later) == next,
           "the next slot does not depend on when it is asked for");
  }
  expect(schedules::latest_occurrence(schedule, now, *next) == next, "a slot that was missed is found again");
}

void try_cron(std::string_view input) {
  const auto [expression, written] = halves(input);
  for (const char* zone : {"UTC", "America/Santiago", "Australia/Lord_Howe", "Europe/Berlin", "Pacific/Apia"}) {
    const Result<Time> now = schedules::read_time(written, zone);
    if (!now || !schedules::check({.at = *now}, Time())) continue;
    const Time second = std::chrono::floor<std::chrono::seconds>(*now);
    expect(schedules::read_time(iso_time(second), "").value_or(Time()) == second,
           "a time that is shown reads back the same");
    check_slots({.kind = schedules::Schedule::Kind::cron, .expression = std::string(expression), .zone = zone}, *now);
  }
}

const Target cron_target("cron", try_cron);

}  // namespace
}  // namespace crewd::fuzz
