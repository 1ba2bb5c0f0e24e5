// What the config says of time: the scheduler's switches, and which agents have a heartbeat.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/clock.hpp"
#include "crewd/config/platform.hpp"

namespace crewd::config {

/// Times of day. An end before the start lies on the next day.
struct ActiveHours {
  std::chrono::minutes start{0};
  std::chrono::minutes end{24h};
  std::optional<std::string> zone;  ///< Unset for the owner's; empty for the host's.
};

struct Heartbeat {
  /// `channel` is `to`, or without one, the agent's own.
  enum class Target { owner, last, channel, none };

  std::string agent;
  Duration every = 30min;
  Target target = Target::owner;
  const Platform* platform = nullptr;
  Reference to;  ///< Its id is empty for none.
  std::string account;
  bool allow_direct = true;
  std::string prompt;
  std::string model;
  std::string session;
  bool isolated = false;
  std::optional<Duration> timeout;
  std::optional<ActiveHours> active_hours;
};

struct Schedules {
  bool enabled = true;
  bool skip_missed = false;
  std::string user_zone;  ///< `userTimezone`; empty when it is not set.
  /// Only those that are turned on.
  std::vector<Heartbeat> heartbeats;
};

/// "90s", "30m", "1h30m", "2d"; a bare number is minutes. Empty for anything else, and above ten years.
[[nodiscard]] std::optional<Duration> read_duration(std::string_view text);

}  // namespace crewd::config
