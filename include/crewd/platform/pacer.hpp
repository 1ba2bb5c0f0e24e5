// Keeps one bot's calls within its platform's rate limits. Use from the event loop only.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "crewd/base/clock.hpp"
#include "crewd/platform/fault.hpp"

namespace crewd::platform {

enum class Pace {
  at_once,     ///< Somebody is waiting. Only the platform's own word holds it back.
  patient,     ///< May spend a window's allowance at once, then waits its turn.
  background,  ///< Waits its turn, and leaves half of the allowance to others.
  optional,    ///< Dropped unless there is room to spare.
};

[[nodiscard]] constexpr bool can_wait(Pace pace) { return pace == Pace::patient || pace == Pace::background; }

struct Rate {
  int calls = 50;
  Duration window = 1min;
};

struct Limit {
  std::string bucket;  ///< The calls that share `rate`. It is shown in errors.
  Rate rate;
  std::string blocks;  ///< The calls that a "retry after" holds back, where they are fewer. Empty for `bucket`.
};

/// The Fault::code of an optional call that was never sent.
inline constexpr std::string_view dropped_call = "dropped";

class Pacer {
 public:
  explicit Pacer(Clock& clock) : clock_(clock) {}

  /// Sends in its turn. After a failure with `retry_after`, a call that can wait does so and is sent again.
  Task<Answer> call(Limit limit, Pace pace, std::function<Task<Answer>()> send);

  /// Books a call and says how long it must wait first. Empty when it is to be dropped.
  [[nodiscard]] std::optional<Duration> book(const Limit& limit, Pace pace);
  /// Holds these calls back for a time. "*" is all calls.
  void block(std::string_view calls, Duration time);
  [[nodiscard]] Duration blocked_for(std::string_view calls) const;

 private:
  struct Account {
    Duration paid_off_at{};  ///< When the calls so far would have ended, had they gone at an even rate.
    Duration blocked_until{};
  };
  Account& account_of(std::string_view calls);
  Task<Done> wait_turn(const Limit& limit, Pace pace);

  Clock& clock_;
  std::map<std::string, Account, std::less<>> accounts_;
};

}  // namespace crewd::platform
