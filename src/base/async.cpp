#include "crewd/base/async.hpp"

#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/deferred.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/experimental/parallel_group.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "crewd/base/log.hpp"

namespace crewd {

namespace asio = boost::asio;

bool is_cancellation(const std::exception& exception) {
  const auto* system = dynamic_cast<const boost::system::system_error*>(&exception);
  return system != nullptr && system->code() == asio::error::operation_aborted;
}

Task<> throw_if_cancelled() {
  if ((co_await asio::this_coro::cancellation_state).cancelled() != asio::cancellation_type::none) {
    throw boost::system::system_error(asio::error::operation_aborted);
  }
}

Task<> yield() {
  co_await asio::post(co_await asio::this_coro::executor, asio::use_awaitable);
  co_await throw_if_cancelled();
}

/// A timer that never expires, so that cancelling it wakes its waiter.
struct Latch::State {
  std::optional<asio::steady_timer> timer;
  bool open = false;
};

Latch::Latch() : state_(std::make_unique<State>()) {}
Latch::~Latch() = default;

void Latch::open() {
  state_->open = true;
  if (state_->timer) state_->timer->cancel();
}

Task<> Latch::wait() {
  if (state_->open) co_return;
  state_->timer.emplace(co_await asio::this_coro::executor, asio::steady_timer::time_point::max());
  co_await state_->timer->async_wait(asio::as_tuple(asio::use_awaitable));
  co_await throw_if_cancelled();
}

Task<> Latch::wait_regardless() {
  if (state_->open) co_return;
  state_->timer.emplace(co_await asio::this_coro::executor, asio::steady_timer::time_point::max());
  co_await state_->timer->async_wait(
      asio::bind_cancellation_slot(asio::cancellation_slot(), asio::as_tuple(asio::use_awaitable)));
}

struct Signal::Waiters {
  /// Keeps a latch in the list for as long as it is waited on, even if the Signal goes first.
  struct Place {
    explicit Place(std::shared_ptr<Waiters> all)
        : waiters(std::move(all)), latch(waiters->latches.emplace(waiters->latches.end())) {}
    ~Place() { waiters->latches.erase(latch); }
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;

    std::shared_ptr<Waiters> waiters;
    std::list<Latch>::iterator latch;
  };

  std::list<Latch> latches;
};

Signal::Signal() : waiters_(std::make_shared<Waiters>()) {}
Signal::~Signal() = default;

void Signal::notify() {
  for (Latch& latch : waiters_->latches) latch.open();
}

Task<> Signal::wait() {
  const Waiters::Place place(waiters_);
  co_await place.latch->wait();
}

Task<bool> Signal::wait_for(Clock& clock, Duration limit) {
  const Waiters::Place place(waiters_);
  co_return co_await race(place.latch->wait(), clock.sleep(limit));
}

struct Job::State {
  asio::cancellation_signal cancel;
  Signal ended;
  bool running = true;
};

void Job::cancel() const {
  if (running()) state_->cancel.emit(asio::cancellation_type::terminal);
}

bool Job::running() const { return state_ && state_->running; }

Task<> Job::join() const {
  const auto state = state_;
  while (state && state->running) co_await state->ended.wait();
}

struct Scope::State {
  asio::any_io_executor executor;
  std::list<Job> jobs;
  Signal emptied;
  bool stopped = false;
};

Scope::Scope(asio::any_io_executor executor) : state_(std::make_shared<State>(std::move(executor))) {}

Scope::~Scope() = default;

namespace {

Task<> run_job(const char* name, Task<> task) {
  try {
    co_await yield();
    co_await std::move(task);
  } catch (const std::exception& exception) {
    if (!is_cancellation(exception)) log::error("{} failed: {}", name, exception.what());
  }
}

}  // namespace

Job Scope::spawn(const char* name, Task<> task) {
  Job job;
  if (state_->stopped) return job;
  job.state_ = std::make_shared<Job::State>();
  const auto place = state_->jobs.insert(state_->jobs.end(), job);
  auto ended = [scope = state_, state = job.state_, place](const std::exception_ptr&) {
    state->running = false;
    state->ended.notify();
    scope->jobs.erase(place);
    if (scope->jobs.empty()) scope->emptied.notify();
  };
  asio::co_spawn(state_->executor, run_job(name, std::move(task)),
                 asio::bind_cancellation_slot(job.state_->cancel.slot(), std::move(ended)));
  return job;
}

Task<> Scope::stop() {
  state_->stopped = true;
  for (const Job& job : state_->jobs) job.cancel();
  while (!state_->jobs.empty()) co_await state_->emptied.wait();
}

std::size_t Scope::size() const { return state_->jobs.size(); }

const asio::any_io_executor& Scope::executor() const { return state_->executor; }

Task<bool> race(Task<> first, Task<> second) {
  const auto executor = co_await asio::this_coro::executor;
  const auto [order, first_error, second_error] =
      co_await asio::experimental::make_parallel_group(asio::co_spawn(executor, std::move(first), asio::deferred),
                                                       asio::co_spawn(executor, std::move(second), asio::deferred))
          .async_wait(asio::experimental::wait_for_one(), asio::use_awaitable);
  co_await throw_if_cancelled();
  const bool first_won = order[0] == 0;
  if (const auto& error = first_won ? first_error : second_error) std::rethrow_exception(error);
  co_return first_won;
}

namespace {

/// A thread starts only when all the others are busy, because each keeps its stack and its own cache of the heap.
class Workers {
 public:
  ~Workers() {
    queue_.stop();
    for (std::thread& thread : threads_) thread.join();
  }

  void begin(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    if (unfinished_ >= threads_.size() && threads_.size() < max_threads)
      threads_.emplace_back([this] { queue_.run(); });
    ++unfinished_;
    asio::post(queue_, std::move(work));
  }

  void end() {
    const std::scoped_lock lock(mutex_);
    --unfinished_;
  }

 private:
  static constexpr std::size_t max_threads = 4;

  asio::io_context queue_;
  asio::executor_work_guard<asio::io_context::executor_type> waiting_{queue_.get_executor()};
  std::mutex mutex_;
  std::vector<std::thread> threads_;
  std::size_t unfinished_ = 0;
};

}  // namespace

Task<> offload(std::function<void()> work, Lane lane) {
  static Workers slow_workers;
  static Workers brief_workers;
  Workers& workers = lane == Lane::brief ? brief_workers : slow_workers;
  const auto loop = co_await asio::this_coro::executor;
  Latch done;
  std::exception_ptr error;
  workers.begin([&, loop] {
    try {
      work();
    } catch (...) {
      error = std::current_exception();
    }
    workers.end();
    asio::post(loop, [&done] { done.open(); });
  });
  co_await done.wait_regardless();
  if (error) std::rethrow_exception(error);
  co_await throw_if_cancelled();
}

void run_loop(Task<> main) {
  asio::io_context loop(1);
  std::exception_ptr error;
  asio::co_spawn(loop, std::move(main), [&](const std::exception_ptr& thrown) {
    error = thrown;
    loop.stop();
  });
  loop.run();
  if (error) std::rethrow_exception(error);
}

}  // namespace crewd
