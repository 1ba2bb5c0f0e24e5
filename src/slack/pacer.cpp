#include "pacer.hpp"

#include <algorithm>

namespace crewd::slack {
namespace {

constexpr Duration rate_window = 1min;

int calls_per_minute(std::string_view method) {
  if (method == "reactions.remove" || method == "users.conversations" || method == "conversations.list") return 20;
  if (method == "users.info" || method == "chat.postMessage") return 100;
  return 50;
}

}  // namespace

std::optional<Duration> Pacer::book(std::string_view method, Pace pace, Duration now) {
  Account& account = methods_[std::string(method)];
  const Duration cost = rate_window / calls_per_minute(method);
  const Duration debt = std::max(account.paid_off_at - now, Duration::zero());
  switch (pace) {
    case Pace::at_once:
      account.paid_off_at = now + std::max(debt, std::min(debt + cost, rate_window));
      return Duration::zero();
    case Pace::patient:
      account.paid_off_at = now + debt + cost;
      return std::max(debt + cost - rate_window, Duration::zero());
    case Pace::background:
      account.paid_off_at = now + debt + cost;
      return std::max(debt + cost - rate_window / 2, Duration::zero());
    case Pace::optional:
      // A burst of a third of the allowance and two thirds of the rate: never more than the tier in any minute.
      if (debt + cost * 3 / 2 > rate_window / 2) return std::nullopt;
      account.paid_off_at = now + debt + cost * 3 / 2;
      return Duration::zero();
  }
  return std::nullopt;
}

void Pacer::block(std::string_view limit, Duration until) {
  Account& account = methods_[std::string(limit)];
  account.blocked_until = std::max(account.blocked_until, until);
}

Duration Pacer::blocked_for(std::string_view limit, Duration now) const {
  const auto found = methods_.find(limit);
  return found == methods_.end() ? Duration::zero() : std::max(found->second.blocked_until - now, Duration::zero());
}

}  // namespace crewd::slack
