// Starting, waking, bounding and ending coroutines. Use from the event loop only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "crewd/base/clock.hpp"
#include "crewd/base/task.hpp"

namespace crewd {

/// Opens once, for one waiter.
class Latch {
 public:
  Latch();
  ~Latch();
  Latch(const Latch&) = delete;
  Latch& operator=(const Latch&) = delete;

  void open();
  Task<> wait();
  /// Goes on waiting when the job is cancelled, for work that refers to the waiter's locals.
  Task<> wait_regardless();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Wakes whoever is waiting now. It remembers nothing, so wait in a loop around the condition.
class Signal {
 public:
  Signal();
  ~Signal();
  Signal(const Signal&) = delete;
  Signal& operator=(const Signal&) = delete;

  void notify();
  Task<> wait();
  /// False when the time ran out first.
  Task<bool> wait_for(Clock& clock, Duration limit);

 private:
  struct Waiters;
  std::shared_ptr<Waiters> waiters_;
};

/// A handle on a running coroutine. Dropping it leaves the coroutine running.
class Job {
 public:
  void cancel() const;
  [[nodiscard]] bool running() const;
  Task<> join() const;

 private:
  friend class Scope;
  struct State;
  std::shared_ptr<State> state_;
};

/// Owns coroutines. An exception ends only the job that threw it, and is logged under the job's name.
/// Await stop() before destroying anything that the jobs use.
class Scope {
 public:
  explicit Scope(boost::asio::any_io_executor executor);
  ~Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  /// The task starts on a later turn of the loop, never inside this call. A stopped scope starts nothing.
  Job spawn(const char* name, Task<> task);
  /// Cancels every job and waits until all have ended.
  Task<> stop();
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const boost::asio::any_io_executor& executor() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Runs both, cancels the slower, and returns once both have ended. True when `first` finished first.
/// An exception from the winner is rethrown.
Task<bool> race(Task<> first, Task<> second);

template <class T>
Task<> store_in(std::optional<T>& slot, Task<T> task) {
  slot.emplace(co_await std::move(task));
}

/// Empty when `limit` passed first; the task has then been cancelled.
template <class T>
Task<std::optional<T>> within(Clock& clock, Duration limit, Task<T> task) {
  std::optional<T> result;
  co_await race(store_in(result, std::move(task)), clock.sleep(limit));
  co_return result;
}

/// Each has threads of its own, so that work of a few milliseconds never waits behind work that can take seconds.
enum class Lane : std::uint8_t { slow, brief };

/// Runs blocking work on a worker thread. It cannot be cancelled, so `work` may refer to the caller's locals.
Task<> offload(std::function<void()> work, Lane lane = Lane::slow);
/// The same for work that gives a value.
template <class Work, class T = std::invoke_result_t<Work>>
  requires(!std::is_void_v<T>)
Task<T> offload(Work work, Lane lane = Lane::slow) {
  std::optional<T> result;
  co_await offload([&] { result.emplace(work()); }, lane);
  co_return std::move(*result);
}

/// Runs an event loop until `main` ends, and rethrows what it throws.
void run_loop(Task<> main);

/// Calls a function when the enclosing block ends, by whatever route.
template <class Function>
class Finally {
 public:
  explicit Finally(Function function) : function_(std::move(function)) {}
  ~Finally() { function_(); }
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;

 private:
  Function function_;
};

}  // namespace crewd
