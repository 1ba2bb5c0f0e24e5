// An engine: a vendor's own program, through which a model is reached under the user's login.
#pragma once

#include <string>

#include "crewd/base/clock.hpp"
#include "crewd/base/environment.hpp"

namespace crewd::config {

/// As it applies to one agent.
struct Engine {
  enum class Kind { claude, codex };

  Kind kind = Kind::claude;
  std::string title;  ///< "Claude Code"
  std::string command;
  Environment environment;  ///< All that the program is given.
  bool own_tools = false;
  bool for_anyone = false;  ///< Not only for owners' work.
  Duration idle = 5min;
  bool operator==(const Engine&) const = default;
};

/// With no settings. It gets what it needs of the gateway's variables, and no key, which would be billed.
[[nodiscard]] Engine usual_engine(Engine::Kind kind, const Environment& gateway);

}  // namespace crewd::config
