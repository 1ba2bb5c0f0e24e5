#include "crewd/queue/timers.hpp"

#include <vector>

#include "support/catch.hpp"
#include "support/loop.hpp"
#include "support/scratch.hpp"

namespace crewd::queue {
namespace {

using Keys = std::vector<std::string>;

struct RunningTimers {
  RunningTimers() {
    timers.on("test", [this](store::Transaction&, const Timer& timer) { fired.push_back(timer.key); });
    loop.scope().spawn("timers", timers.run({.catching_up = [] { return false; },
                                             .slept = [this](Duration time) { sleeps.push_back(time); }}));
    loop.advance();
  }
  ~RunningTimers() { loop.stop(); }

  void set(const std::string& key, Duration delay) {
    loop.run(writer.commit(
        [&](store::Transaction& tx) { timers.set(tx, {.kind = "test", .key = key, .due = tx.now() + delay}); }));
  }

  test::Loop loop;
  test::Scratch scratch;
  std::vector<store::Schema> schemas{Timers::schema()};
  std::unique_ptr<store::Database> db = store::Database::open(scratch.path() / "timers.sqlite", schemas).value();
  store::Writer writer{*db, loop};
  Timers timers{loop, writer};
  Keys fired;
  std::vector<Duration> sleeps;
};

TEST_CASE_METHOD(RunningTimers, "timers fire on time in any order of setting, with no waking in between") {
  loop.advance(24h);
  set("middle", 48h);
  set("late", 72h);
  set("early", 24h);
  for (const char* key : {"early", "middle", "late"}) {
    loop.advance(24h - 1ms);
    CHECK(fired.empty());
    loop.advance(1ms);
    CHECK(std::exchange(fired, {}) == Keys{key});
  }
  CHECK(loop.wake_ups() == 3);
}

TEST_CASE_METHOD(RunningTimers, "a read that fails delays the timers, and does not end them") {
  set("reminder", 1h);
  loop.run(writer.commit([](store::Transaction& tx) { tx.run("ALTER TABLE timers RENAME TO out_of_reach"); }));
  loop.advance(61min);
  CHECK(fired.empty());
  loop.run(writer.commit([](store::Transaction& tx) { tx.run("ALTER TABLE out_of_reach RENAME TO timers"); }));
  loop.advance(1min);
  CHECK(fired == Keys{"reminder"});
}

TEST_CASE_METHOD(RunningTimers,
                 "a timer whose handler throws is listed, and tried less and less often until it works") {
  std::vector<Time> dues;
  bool broken = true;
  timers.on("test", [&](store::Transaction&, const Timer& timer) {
    if (timer.key == "faulty") dues.push_back(timer.due);
    if (timer.key == "faulty" && broken) throw std::runtime_error("out of order");
    fired.push_back(timer.key);
  });
  const Time due = loop.now() + 1s;
  set("faulty", 1s);
  set("sound", 2s);
  loop.advance(24h);
  CHECK(fired == Keys{"sound"});
  CHECK(dues.size() > 24);
  CHECK(dues.size() < 45);
  CHECK(Timers::failing(*db, 10).at(0).error == "out of order");
  broken = false;
  loop.advance(1h);
  CHECK(fired == Keys{"sound", "faulty"});
  CHECK(dues.back() == due);
  CHECK(Timers::failing(*db, 10).empty());
}

TEST_CASE_METHOD(RunningTimers, "a sleep is noticed at once, though no timer is set") {
  loop.suspend(8h);
  loop.advance();
  CHECK(sleeps == std::vector<Duration>{8h});
}

TEST_CASE_METHOD(RunningTimers, "a timer follows a clock that is set") {
  const Duration step = GENERATE(5s, -5s, -7200s);
  set("appointment", 1h);
  loop.suspend(step);
  loop.advance(1h - step - 1ms);
  CHECK(fired.empty());
  loop.advance(1ms);
  CHECK(fired == Keys{"appointment"});
  CHECK(sleeps.empty());
}

TEST_CASE_METHOD(RunningTimers, "a deadline keeps its length when the clock is set back, and planners are told") {
  int told = 0;
  timers.on_set_back([&] { ++told; });
  loop.run(writer.commit([&](store::Transaction& tx) {
    timers.set(tx, {.kind = "test", .key = "deadline", .due = tx.now() + 1h, .deadline = true});
  }));
  loop.suspend(-8h);
  loop.advance(1h - 1ms);
  CHECK(told == 1);
  CHECK(fired.empty());
  loop.advance(1ms);
  CHECK(fired == Keys{"deadline"});
}

}  // namespace
}  // namespace crewd::queue
