#include "crewd/platform/pacer.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace crewd::platform {
namespace {

constexpr int max_throttled_attempts = 5;
/// Beyond this many, those that hold nothing back any more are forgotten.
constexpr std::size_t many_buckets = 1000;

const std::string& blocked_calls(const Limit& limit) { return limit.blocks.empty() ? limit.bucket : limit.blocks; }

/// A longer wait goes back to the caller, who has other things to do meanwhile.
Duration longest_block(Pace pace) { return can_wait(pace) ? Duration(5min) : Duration(1s); }

}  // namespace

Task<Answer> Pacer::call(Limit limit, Pace pace, std::function<Task<Answer>()> send) {
  for (int attempt = 1;; ++attempt) {
    CREWD_CO_TRY(co_await wait_turn(limit, pace));
    Answer answer = co_await send();
    if (answer || !answer.error().retry_after) co_return answer;
    block(blocked_calls(limit), *answer.error().retry_after);
    if (!can_wait(pace) || attempt == max_throttled_attempts) co_return answer;
  }
}

Task<Done> Pacer::wait_turn(const Limit& limit, Pace pace) {
  const bool is_dropped = pace == Pace::optional && blocked_for(blocked_calls(limit)) > 0ms;
  const auto delay = is_dropped ? std::nullopt : book(limit, pace);
  if (!delay) {
    co_return std::unexpected(
        Fault{.message = limit.bucket + ": left out to spare the rate limit", .code = std::string(dropped_call)});
  }
  if (*delay > 0ms) co_await clock_.sleep(*delay);
  for (Duration blocked; (blocked = blocked_for(blocked_calls(limit))) > 0ms;) {
    if (blocked > longest_block(pace)) {
      co_return std::unexpected(
          Fault{.message = limit.bucket + ": rate limited", .retry_after = blocked, .code = "ratelimited"});
    }
    co_await clock_.sleep(blocked);
  }
  co_return Done();
}

Pacer::Account& Pacer::account_of(std::string_view calls) {
  if (accounts_.size() >= many_buckets && !accounts_.contains(calls)) {
    std::erase_if(accounts_, [now = clock_.awake()](const auto& entry) {
      return std::max(entry.second.paid_off_at, entry.second.blocked_until) <= now;
    });
  }
  return accounts_[std::string(calls)];
}

std::optional<Duration> Pacer::book(const Limit& limit, Pace pace) {
  Account& account = account_of(limit.bucket);
  const Duration now = clock_.awake();
  const Duration window = limit.rate.window;
  const Duration cost = window / limit.rate.calls;
  const Duration debt = std::max(account.paid_off_at - now, Duration::zero());
  switch (pace) {
    case Pace::at_once:
      account.paid_off_at = now + std::max(debt, std::min(debt + cost, window));
      return Duration::zero();
    case Pace::patient:
      account.paid_off_at = now + debt + cost;
      return std::max(debt + cost - window, Duration::zero());
    case Pace::background:
      account.paid_off_at = now + debt + cost;
      return std::max(debt + cost - window / 2, Duration::zero());
    case Pace::optional:
      // A burst of a third of the allowance and two thirds of the rate: never more than the limit in any window.
      if (debt > 0ms && debt + cost * 3 / 2 > window / 2) return std::nullopt;
      account.paid_off_at = now + debt + cost * 3 / 2;
      return Duration::zero();
  }
  return std::nullopt;
}

void Pacer::block(std::string_view calls, Duration time) {
  Account& account = account_of(calls);
  account.blocked_until = std::max(account.blocked_until, clock_.awake() + time);
}

Duration Pacer::blocked_for(std::string_view calls) const {
  Duration left{};
  for (const std::string_view each : {calls, std::string_view("*")}) {
    const auto found = accounts_.find(each);
    if (found != accounts_.end()) left = std::max(left, found->second.blocked_until - clock_.awake());
  }
  return left;
}

}  // namespace crewd::platform
