// The body of a push in git's HTTP protocol: the refs that it moves, and the commits that it brings. Pure functions.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crewd::workbench {

struct RefUpdate {
  enum class Kind {
    create,
    remove,
    advance,  ///< The commits in the push lead from the old value to the new.
    replace,  ///< They do not, so it may drop commits.
  };
  Kind kind = Kind::replace;
  std::string ref;
  std::string from;
  std::string to;
};

/// `start` may end anywhere in the pack. Absent when the list of refs cannot be read whole.
[[nodiscard]] std::optional<std::vector<RefUpdate>> read_push(std::string_view start);

}  // namespace crewd::workbench
