#include "crewd/platform/reconnector.hpp"

#include <algorithm>
#include <utility>

#include "crewd/base/log.hpp"

namespace crewd::platform {
namespace {

/// A connection that lasts less is no proof that all is well. After many of them in a row, they count as failures.
constexpr Duration steady_time = 1s;
constexpr int most_brief_connections = 60;

Task<std::optional<ConnectError>> contained(const Reconnector::Serve& serve) {
  try {
    co_return co_await serve();
  } catch (const std::exception& exception) {
    if (is_cancellation(exception)) throw;
    co_return ConnectError{exception.what()};
  }
}

}  // namespace

Reconnector::Reconnector(const Services& services, std::string account)
    : services_(services), account_(std::move(account)) {}

void Reconnector::start(Serve serve) {
  log::info("[{}] [{}] starting provider", config::platform_of(account_).name, account_);
  job_ = services_.scope.spawn("connection", run(std::move(serve)));
}

Task<> Reconnector::run(Serve serve) {
  co_await services_.listener.starting(account_);
  for (int failures = 0, brief = 0; !stopped_;) {
    hurry_ = false;
    const Duration began = services_.clock.awake();
    const int times_up = times_up_;
    std::optional<ConnectError> error = co_await contained(serve);
    if (!error || times_up_ > times_up) {
      brief = services_.clock.awake() - began < steady_time ? brief + 1 : 0;
      failures = std::max(brief - most_brief_connections, 0);
    }
    if (!error && failures == 0) continue;
    const Duration time = pause_after(error.value_or(ConnectError()), failures++);
    if (error && !error->still_up) down();
    if (error) note(std::move(*error));
    co_await pause(time);
  }
}

Task<> Reconnector::pause(Duration time) {
  if (!hurry_) co_await hurried_.wait_for(services_.clock, time);
}

Duration Reconnector::pause_after(const ConnectError& error, int earlier_failures) {
  if (error.retry_after) return *error.retry_after;
  return error.needs_repair ? backoff(earlier_failures, 15s, 5min) : backoff(earlier_failures, 500ms, 15s);
}

void Reconnector::hurry() {
  hurry_ = true;
  hurried_.notify();
}

void Reconnector::stop() {
  stopped_ = true;
  if (job_) job_->cancel();
  down();
}

Task<> Reconnector::stopped() {
  if (job_) co_await job_->join();
}

void Reconnector::up() {
  last_error_ = {};
  ++times_up_;
  if (stopped_ || std::exchange(up_, true)) return;
  heard(services_.clock.now());
  log::info("[{}] [{}] connected", config::platform_of(account_).name, account_);
  // People may have come or gone unheard.
  if (services_.channels.audiences_changed) services_.channels.audiences_changed();
  services_.listener.connected(account_);
}

void Reconnector::heard(Time at) { alive_at_ = std::max(alive_at_, at); }

void Reconnector::down() {
  if (std::exchange(up_, false)) services_.listener.disconnected(account_, alive_at_);
}

void Reconnector::missed(Time since) {
  if (!up_) return;
  services_.listener.disconnected(account_, since);
  services_.listener.connected(account_);
}

void Reconnector::note(ConnectError error) {
  if (error.why != last_error_.why) {
    log::warn("[{}] [{}] {}; will keep trying", config::platform_of(account_).name, account_, error.why);
  }
  last_error_ = std::move(error);
}

chat::Status Reconnector::status() const {
  using Health = chat::Status::State;
  if (up_) return {Health::connected, "", alive_at_};
  return {last_error_.needs_repair ? Health::failed : Health::connecting, last_error_.why, alive_at_};
}

}  // namespace crewd::platform
