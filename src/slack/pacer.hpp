// Keeps one app's calls within Slack's rate tiers, method by method. It does no I/O; `now` is Clock::awake().
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "crewd/base/clock.hpp"

namespace crewd::slack {

enum class Pace {
  at_once,     ///< Somebody is waiting. Only Retry-After holds it back.
  patient,     ///< May spend a minute's allowance at once, then waits its turn.
  background,  ///< Waits its turn, and leaves half of the allowance to others.
  optional,    ///< Dropped unless there is room to spare.
};

class Pacer {
 public:
  /// Books a call and says how long it must wait first. Empty when it is to be dropped.
  [[nodiscard]] std::optional<Duration> book(std::string_view method, Pace pace, Duration now);
  /// Slack's Retry-After. `limit` names what it holds: a method, or a method in one channel.
  void block(std::string_view limit, Duration until);
  [[nodiscard]] Duration blocked_for(std::string_view limit, Duration now) const;

 private:
  struct Account {
    Duration paid_off_at{};  ///< When the calls so far would have ended, had they gone at the tier's even rate.
    Duration blocked_until{};
  };
  std::map<std::string, Account, std::less<>> methods_;
};

}  // namespace crewd::slack
