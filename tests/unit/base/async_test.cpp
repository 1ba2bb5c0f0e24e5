#include "crewd/base/async.hpp"

#include <atomic>
#include <future>
#include <stdexcept>

#include "support/catch.hpp"
#include "support/loop.hpp"

namespace crewd {
namespace {

Task<int> answer_after(Clock& clock, Duration delay, bool& unwound) {
  const Finally note([&] { unwound = true; });
  co_await clock.sleep(delay);
  co_return 42;
}

Task<> count_wakes(Signal& signal, int& wakes) {
  for (;; ++wakes) co_await signal.wait();
}

Task<> broken() {
  co_await yield();
  throw std::logic_error("broken");
}

TEST_CASE("within gives the result in time, and cancels what is late") {
  test::Loop loop;
  bool unwound = false;
  CHECK(loop.run(within(loop, 2s, answer_after(loop, 1s, unwound))) == 42);
  unwound = false;
  CHECK_FALSE(loop.run(within(loop, 2s, answer_after(loop, 1h, unwound))));
  CHECK(unwound);
  CHECK(loop.awake() == 3s);
}

TEST_CASE("a race reports the winner's exception rather than a timeout") {
  test::Loop loop;
  CHECK_THROWS_AS(loop.run(race(broken(), loop.sleep(1s))), std::logic_error);
}

TEST_CASE("a job ends alone, whether it throws or is cancelled") {
  test::Loop loop;
  Signal signal;
  int kept = 0;
  int cancelled = 0;
  loop.scope().spawn("kept", count_wakes(signal, kept));
  loop.scope().spawn("broken", broken());
  const Job job = loop.scope().spawn("cancelled", count_wakes(signal, cancelled));
  loop.advance();
  job.cancel();
  signal.notify();
  loop.run(job.join());
  CHECK(kept == 1);
  CHECK(cancelled == 0);
  CHECK(loop.scope().size() == 1);
  loop.stop();
  CHECK(loop.scope().size() == 0);
  CHECK_FALSE(loop.scope().spawn("late", broken()).running());
}

TEST_CASE("a job cancelled before it starts never runs") {
  test::Loop loop;
  bool started = false;
  std::optional<int> answer;
  loop.scope().spawn("job", store_in(answer, answer_after(loop, 1s, started))).cancel();
  loop.advance(2s);
  CHECK_FALSE(started);
}

TEST_CASE("offloaded work runs to its end and passes on its exception") {
  test::Loop loop;
  int value = 0;
  loop.run(offload([&] { value = 7; }));
  CHECK(value == 7);
  CHECK_THROWS_AS(loop.run(offload([] { throw std::logic_error("broken"); })), std::logic_error);
}

TEST_CASE("offloaded work does not wait for other work that is blocked") {
  test::Loop loop;
  std::promise<int> given;
  std::future<int> awaited = given.get_future();
  int taken = 0;
  loop.run(race(offload([&] { taken = awaited.get(); }), offload([&] { given.set_value(7); })));
  CHECK(taken == 7);
}

TEST_CASE("brief work runs while every thread for slow work is blocked") {
  test::Loop loop;
  std::promise<void> given;
  const std::shared_future<void> awaited = given.get_future().share();
  std::atomic<int> ended = 0;
  for (int job = 0; job < 8; ++job) {
    loop.scope().spawn("slow", offload([&ended, awaited] {
                         awaited.wait();
                         ++ended;
                       }));
  }
  loop.advance();
  loop.run(offload([&] { given.set_value(); }, Lane::brief));
  loop.stop();
  CHECK(ended == 8);
}

}  // namespace
}  // namespace crewd
