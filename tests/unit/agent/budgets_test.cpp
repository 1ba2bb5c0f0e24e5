#include "crewd/agent/budgets.hpp"

#include "crewd/agent/usage.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::agent {
namespace {

/// Each call uses up the limit of 100,000 tokens.
struct BudgetedCrew : test::CrewRig {
  void start_with(std::string_view period) {
    crewd = fmt::format("{{budgets: {{crew: {{{}: {{tokens: 100000}}}}}}}}", period);
    schemas.insert(schemas.end(), {usage_schema(), pauses_schema()});
    wire = [](test::Process& run) {
      run.services.budgets =
          &run.make<Budgets>(run.clock, run.writer, run.inbox, run.outbox, run.services.models, run.runner, run.timers);
    };
    model.script = [](const test::Asked&) {
      auto reply = test::says("ok");
      reply->usage = {.input = 10'000, .output = 10'000, .cache_read = 80'000};
      return reply;
    };
    start();
  }
};

TEST_CASE("a call is admitted when it fits") {
  struct Row {
    const char* name;
    Amount spent;
    Amount reserved;
    Admission expected;
  };
  const Row row = GENERATE(values<Row>({{"alone, the prompt just fits", {990}, {}, Admission::now},
                                        {"alone, one token over", {991}, {}, Admission::paused},
                                        {"beside another, all of it fits", {800}, {100}, Admission::now},
                                        {"beside another, one token over", {801}, {100}, Admission::after_others},
                                        {"out of money", {0, 0.95}, {}, Admission::paused},
                                        {"the money is reserved", {}, {1, 0.6}, Admission::after_others}}));
  CAPTURE(row.name);
  const Estimate estimate{.prompt = {10, 0.1}, .most = {100, 0.5}};
  CHECK(admission({.tokens = 1000, .dollars = 1}, row.spent, row.reserved, estimate) == row.expected);
}

TEST_CASE_METHOD(BudgetedCrew, "a paused turn goes on by itself when its period ends") {
  const bool daily = GENERATE(true, false);
  start_with(daily ? "daily" : "monthly");
  say(test::cto_channel, "one");
  const auto second = say(test::build_channel, "two");
  CHECK(model.asked.size() == 1);
  CHECK(gateway->runner.running().empty());

  const char* period = daily ? "%F" : "%Y-%m";
  for (const std::string began = local_time(loop.now(), period); local_time(loop.now(), period) == began;) {
    REQUIRE(model.asked.size() == 1);
    loop.advance(1h);
  }
  loop.advance(1h);
  CHECK(replies_to(second).back() == "ok");
  const auto days = usage_by_day(*gateway->db, {});
  REQUIRE(days.size() == 2);
  CHECK(days.front().name == local_time(loop.now(), "%F"));
  CHECK(days.front().totals.usage.cache_read == 80'000);
}

}  // namespace
}  // namespace crewd::agent
