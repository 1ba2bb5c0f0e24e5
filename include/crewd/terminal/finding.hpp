// One line of `crewd doctor`.
#pragma once

#include <string>
#include <vector>

namespace crewd::terminal {

struct Finding {
  enum class Level { ok, note, warning, error };
  Level level = Level::ok;
  std::string message;
  std::string fix;  ///< Empty only when all is well.
};

using Findings = std::vector<Finding>;

}  // namespace crewd::terminal
