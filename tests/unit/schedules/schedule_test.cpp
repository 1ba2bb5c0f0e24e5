#include "crewd/schedules/schedule.hpp"

#include <random>

#include "schedules/heartbeat.hpp"
#include "support/catch.hpp"

namespace crewd::schedules {
namespace {

Time utc(std::string_view text) { return read_time(text, "UTC").value(); }

Schedule cron(std::string expression, std::string zone = "UTC") {
  return {.kind = Schedule::Kind::cron, .expression = std::move(expression), .zone = std::move(zone)};
}

TEST_CASE("an expression's next slots") {
  struct Row {
    const char* name;
    const char* expression;
    const char* zone;
    const char* after;
    std::vector<std::string> slots;
  };
  const Row row = GENERATE(values<Row>({
      {"weekdays", "0 9 * * MON-FRI", "UTC", "2027-01-01T09:00", {"2027-01-04T09:00", "2027-01-05T09:00"}},
      {"the job's zone", "0 9 * * *", "Asia/Shanghai", "2027-01-01T00:59", {"2027-01-01T01:00", "2027-01-02T01:00"}},
      {"seconds, steps and lists",
       "10/25 0,30 * * * *",
       "UTC",
       "2027-01-01T00:00:10",
       {"2027-01-01T00:00:35", "2027-01-01T00:30:10"}},
      {"a date or a weekday", "0 0 5 * 0", "UTC", "2027-01-01", {"2027-01-03", "2027-01-05", "2027-01-10"}},
      {"a range that ends on Sunday",
       "0 0 * * sat-sun",
       "UTC",
       "2027-01-01",
       {"2027-01-02", "2027-01-03", "2027-01-09"}},
      {"the last day", "0 0 L * *", "UTC", "2028-01-31", {"2028-02-29", "2028-03-31"}},
      {"a leap day", "0 0 29 feb *", "UTC", "2027-01-01", {"2028-02-29", "2032-02-29"}},
      {"a nickname", " @Monthly ", "UTC", "2027-01-01", {"2027-02-01"}},
      {"a skipped time runs when the gap ends",
       "30 2 * * *",
       "America/New_York",
       "2027-03-13T12:00",
       {"2027-03-14T07:00", "2027-03-15T06:30"}},
      {"several skipped times run once",
       "*/20 2 * * *",
       "America/New_York",
       "2027-03-13T12:00",
       {"2027-03-14T07:00", "2027-03-15T06:00"}},
      {"a repeated time runs once",
       "30 1 * * *",
       "America/New_York",
       "2027-11-06T12:00",
       {"2027-11-07T05:30", "2027-11-08T06:30"}},
      {"also when asked inside the repeat", "30 1 * * *", "America/New_York", "2027-11-07T06:10", {"2027-11-08T06:30"}},
      {"every hour keeps its pace over a gap",
       "30 * * * *",
       "America/New_York",
       "2027-03-14T06:00",
       {"2027-03-14T06:30", "2027-03-14T07:30"}},
      {"and through a repeat",
       "*/30 * * * *",
       "America/New_York",
       "2027-11-07T05:00",
       {"2027-11-07T05:30", "2027-11-07T06:00", "2027-11-07T06:30", "2027-11-07T07:00"}},
      {"a half-hour shift",
       "15 2 * * *",
       "Australia/Lord_Howe",
       "2027-10-02T00:00",
       {"2027-10-02T15:30", "2027-10-03T15:15"}},
  }));
  CAPTURE(row.name);
  Time at = utc(row.after);
  for (const std::string& slot : row.slots) {
    at = next_occurrence(cron(row.expression, row.zone), at).value();
    CHECK(iso_time(at) == iso_time(utc(slot)));
  }
}

TEST_CASE("a bad schedule says what is wrong") {
  struct Row {
    Schedule schedule;
    const char* words;
  };
  const Row row = GENERATE(values<Row>({{cron("* * * *"), "not a cron expression"},
                                        {cron(""), "not a cron expression"},
                                        {cron("60 * * * *"), "minute"},
                                        {cron("*/0 * * * *"), "minute"},
                                        {cron("1, * * * *"), "minute"},
                                        {cron("0 9-5 * * *"), "hour"},
                                        {cron("0 0 0 * *"), "day"},
                                        {cron("0 0 30 2 *"), "never comes"},
                                        {cron("0 0 * * *", "Mars/Olympus"), "not a time zone"},
                                        {cron("0 0 * * *", "/etc/localtime"), "not a time zone"},
                                        {{.at = utc("2026-12-31")}, "has passed"},
                                        {{.kind = Schedule::Kind::every, .every = 999ms}, "interval"}}));
  CAPTURE(row.schedule.expression);
  const auto checked = check(row.schedule, utc("2027-01-01"));
  REQUIRE(!checked);
  CHECK(checked.error().message.contains(row.words));
}

TEST_CASE("a written time is in its offset, else the zone, else UTC") {
  CHECK(read_time("2027-07-01T09:00:00+02:00", "Asia/Tokyo").value() == utc("2027-07-01T07:00:00Z"));
  CHECK(read_time("2027-07-01 09:00", "Asia/Tokyo").value() == utc("2027-07-01T00:00:00.000Z"));
  CHECK(iso_time(utc("2027-07-01T09:00")) == "2027-07-01T09:00:00Z");
  CHECK(!read_time("2027-02-30T09:00", ""));
  CHECK(!read_time("tomorrow", ""));
}

TEST_CASE("the latest slot is the one that counting finds") {
  std::mt19937 random(7);
  const Time start = utc("2027-11-05");
  const Schedule schedule =
      GENERATE_COPY(cron("*/20 * * * *", "America/New_York"), cron("30 1 * * *", "America/New_York"),
                    Schedule{.kind = Schedule::Kind::every, .at = start, .every = 47min}, Schedule{.at = start + 30h});
  for (int round = 0; round < 20; ++round) {
    const Time up_to = start + std::chrono::minutes(random() % 6000);
    std::optional<Time> counted;
    for (auto slot = next_occurrence(schedule, start); slot && *slot <= up_to;
         slot = next_occurrence(schedule, *slot)) {
      counted = slot;
    }
    CHECK(latest_occurrence(schedule, start, up_to) == counted);
  }
}

TEST_CASE("durations") {
  CHECK(config::read_duration("1h30m") == 90min);
  CHECK(config::read_duration(" 1.5H ") == 90min);
  CHECK(config::read_duration("45") == 45min);
  for (const char* bad : {"", "m", "-5m", "5x", "1h5", "1..5h", "99999999999999d"}) CHECK(!config::read_duration(bad));
}

}  // namespace
}  // namespace crewd::schedules
