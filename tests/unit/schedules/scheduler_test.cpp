// Jobs and heartbeats in simulated time, which starts on a Monday at 09:00 UTC.
#include "crewd/schedules/scheduler.hpp"

#include <nlohmann/json.hpp>

#include "crewd/agent/usage.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::schedules {
namespace {

constexpr const char* every_ten_minutes = R"({"kind":"every","everyMs":600000})";

struct SchedulerRig : test::CrewRig {
  SchedulerRig() {
    schemas.insert(schemas.end(), {jobs_schema(), agent::usage_schema()});
    wire = [this](test::Process& run) {
      scheduler = &run.make<Scheduler>(run.clock, run.writer, run.config, run.inbox, run.outbox, run.timers);
      run.services.observers.push_back(scheduler);
      run.scope.spawn("heartbeats", scheduler->follow_config());
    };
  }

  Result<CronJob> add(std::string_view schedule, std::string_view payload = R"("message":"tick")") {
    const Json job =
        parse_json(fmt::format(R"({{"agentId":"cto","schedule":{},"payload":{{{}}}}})", schedule, payload)).value();
    Result<CronJob> added;
    loop.run(gateway->writer.commit([&](store::Transaction& tx) { added = scheduler->add(tx, {}, job); }));
    return added;
  }

  void beat(std::string_view settings, std::string_view checklist) {
    openclaw =
        fmt::format("{{agents: {{entries: {{cto: {{heartbeat: {{every: '30m', target: 'slack', {}}}}}}}}}}}", settings);
    home.write(workspace("cto") / "HEARTBEAT.md", checklist);
    start();
  }

  void down_for(Duration duration) {
    stop();
    loop.advance(duration);
    start();
    loop.advance(1s);
  }

  /// Oldest first.
  std::vector<std::string> statuses() {
    std::vector<std::string> all;
    for (const JobRun& run : list_runs(*gateway->db, "", 1000)) all.emplace(all.begin(), name(run.status));
    return all;
  }
  JobRun last_run() { return list_runs(*gateway->db, "", 1).at(0); }

  Scheduler* scheduler = nullptr;
};

using Statuses = std::vector<std::string>;

TEST_CASE_METHOD(SchedulerRig, "each slot runs once, through restarts") {
  start();
  REQUIRE(add(every_ten_minutes));
  for (int minute = 0; minute < 35; minute += 5) {
    loop.advance(5min);
    start();
  }
  CHECK(statuses() == Statuses{"ok", "ok", "ok"});
  CHECK(chat->posted(test::cto_channel, "").size() == 3);
  CHECK(last_run().delivery == RunDelivery::delivered);
  CHECK(model.asked.back().entries.size() == 1);
}

TEST_CASE_METHOD(SchedulerRig, "after downtime or sleep the latest missed slot runs, unless that is turned off") {
  const bool skips = GENERATE(false, true);
  const bool slept = GENERATE(false, true);
  openclaw = fmt::format("{{cron: {{skipMissedJobs: {}}}}}", skips);
  start();
  REQUIRE(add(every_ten_minutes));
  if (slept) {
    loop.suspend(38min);
    loop.advance(10s);
  } else {
    down_for(38min);
  }
  CHECK(statuses() == Statuses{"missed", "missed", skips ? "missed" : "ok"});
  loop.advance(2min);
  CHECK(statuses().size() == 4);
  CHECK(model.asked.size() == (skips ? 1 : 2));
}

TEST_CASE_METHOD(SchedulerRig, "a year of missed seconds is a bounded record") {
  start();
  REQUIRE(add(R"({"expr":"* * * * * *","tz":"UTC"})"));
  stop();
  loop.advance(24h * 365 + 100ms);
  start();
  loop.advance(500ms);
  CHECK(statuses().size() == 101);
  CHECK(model.asked.size() == 1);
}

TEST_CASE_METHOD(SchedulerRig, "a job keeps 500 runs before its latest") {
  start();
  REQUIRE(add(every_ten_minutes));
  for (int outage = 0; outage < 6; ++outage) down_for(24h);
  CHECK(statuses().size() == 501);
  CHECK(last_run().status == RunStatus::ok);
}

TEST_CASE_METHOD(SchedulerRig, "a removed job's runs are kept for 30 days, and then go when any job does") {
  const auto [age, kept] = GENERATE(table<Duration, bool>({{24h * 30, true}, {24h * 30 + 1ms, false}}));
  start();
  const auto remove = [&](const CronJob& job) {
    loop.run(gateway->writer.commit([&](store::Transaction& tx) { REQUIRE(scheduler->remove(tx, {}, job.id)); }));
  };
  const CronJob job = add(every_ten_minutes).value();
  loop.advance(11min);
  remove(job);
  loop.suspend(last_run().finished_at.value() + age - loop.now());
  remove(add(every_ten_minutes).value());
  CHECK(statuses().empty() != kept);
}

TEST_CASE_METHOD(SchedulerRig, "a finished job comes back only while fewer than 1,000 are unfinished") {
  const Json revival = parse_json(GENERATE(R"({"schedule":{"everyMs":600000}})", R"({"enabled":false})")).value();
  start();
  const Json once = parse_json(R"({"agentId":"cto","schedule":{"at":"2027-01-04T09:30Z"},"deleteAfterRun":false,)"
                               R"("payload":{"message":"tick"}})")
                        .value();
  std::string finished;
  loop.run(gateway->writer.commit([&](store::Transaction& tx) { finished = scheduler->add(tx, {}, once).value().id; }));
  loop.advance(31min);
  Json other = once;
  other["schedule"] = {{"everyMs", 600'000}};
  loop.run(gateway->writer.commit([&](store::Transaction& tx) {
    std::string last;
    for (int count = 0; count < 1000; ++count) last = scheduler->add(tx, {}, other).value().id;
    const auto refused = scheduler->update(tx, {}, finished, revival);
    REQUIRE_FALSE(refused);
    CHECK(refused.error().message.contains("1000 jobs"));
    CHECK(scheduler->update(tx, {}, last, revival));
    CHECK(scheduler->update(tx, {}, finished, {{"name", "Renamed"}}));
    CHECK(scheduler->remove(tx, {}, last));
    CHECK(scheduler->update(tx, {}, finished, revival));
  }));
}

TEST_CASE_METHOD(SchedulerRig, "a checklist has 256 KB, and a longer one has its beat skipped, with the reason") {
  constexpr std::size_t limit = std::size_t{256} << 10;
  const std::size_t size = GENERATE_COPY(as<std::size_t>{}, limit, limit + 1, limit * 10);
  beat("", std::string(size, 'z'));
  loop.advance(31min);
  CHECK(model.asked.empty() == (size > limit));
  CHECK(last_run().note.contains("HEARTBEAT.md") == (size > limit));
}

TEST_CASE_METHOD(SchedulerRig, "a one-off job runs late rather than never, and is then gone") {
  start();
  const CronJob job = add(R"({"at":"2027-01-04T18:30","tz":"Asia/Tokyo"})").value();
  loop.advance(29min);
  CHECK(model.asked.empty());
  down_for(2h);
  CHECK(statuses() == Statuses{"ok"});
  CHECK(!find_job(*gateway->db, job.id));
}

TEST_CASE_METHOD(SchedulerRig, "a long run is left alone, and the slots beside it are skipped") {
  start();
  model.delay = 25min;
  REQUIRE(add(every_ten_minutes));
  loop.advance(36min);
  CHECK(statuses() == Statuses{"ok", "skipped", "skipped"});
}

TEST_CASE_METHOD(SchedulerRig, "a job's own time limit is reported") {
  start();
  model.delay = 5min;
  REQUIRE(add(every_ten_minutes, R"("message":"tick","timeoutSeconds":60)"));
  loop.advance(12min);
  CHECK(statuses() == Statuses{"timed_out"});
  CHECK(chat->posted(test::cto_channel, "").at(0).contains("ran out of time after"));
}

TEST_CASE_METHOD(SchedulerRig, "a heartbeat with nothing to do makes no model call") {
  SECTION("the default one, with no checklist") {
    openclaw = "{agents: {defaults: {heartbeat: {every: '30m'}}}}";
    start();
  }
  SECTION("a checklist of headings, as Notepad saves it") {
    beat("", "\xEF\xBB\xBF# Heartbeat\r\n\r\n> Nothing yet\r\n");
  }
  SECTION("outside its hours") { beat("activeHours: {start: '22:00', end: '06:00', timezone: 'UTC'}", "- Look"); }
  loop.advance(61min);
  CHECK(model.asked.empty());
  CHECK(last_run().status == RunStatus::skipped);
}

TEST_CASE_METHOD(SchedulerRig, "a heartbeat posts only what needs attention, and follows the config") {
  beat("", "- Look at the disk");
  model.script = [](const test::Asked&) { return test::says("All is well. HEARTBEAT_OK"); };
  loop.advance(31min);
  CHECK(model.asked.at(0).fresh.contains("Look at the disk"));
  CHECK(last_run().delivery == RunDelivery::silent);

  model.script = [](const test::Asked&) { return test::says("The disk is full."); };
  down_for(20min);
  loop.advance(10min);
  CHECK(chat->posted(test::cto_channel, "") == std::vector<std::string>{"The disk is full."});

  openclaw.clear();
  down_for(1h);
  CHECK(list_jobs(*gateway->db, "").empty());
  CHECK(model.asked.size() == 2);
}

TEST_CASE_METHOD(SchedulerRig, "refused keys pause a heartbeat, and outages do not") {
  const auto kind = GENERATE(model::Failure::auth, model::Failure::unavailable);
  beat("", "- Look");
  model.script = [&](const test::Asked&) { return std::unexpected(model::Fault{kind, "No luck."}); };
  loop.advance(151min);
  const bool pauses = kind == model::Failure::auth;
  CHECK(model.asked.size() == (pauses ? 3 : 5));
  CHECK(chat->posted(test::cto_channel, "").back().contains("crewd cron enable heartbeat:cto") == pauses);
}

}  // namespace
}  // namespace crewd::schedules
