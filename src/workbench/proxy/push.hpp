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
  /// For `replace`: the commits that the push builds on and does not bring, so that only the server knows their past.
  std::vector<std::string> bases;
  bool operator==(const RefUpdate&) const = default;
};

/// `start` may end anywhere in the pack. Absent when the list of refs cannot be read whole.
[[nodiscard]] std::optional<std::vector<RefUpdate>> read_push(std::string_view start);

/// A body for git-upload-pack that fetches the old commit, as one who has the bases. If they lead back to it, there is
/// nothing to send.
[[nodiscard]] std::string ancestry_question(const RefUpdate& update);
/// From the start of the answer. Absent until enough of it has come.
[[nodiscard]] std::optional<bool> brings_no_objects(std::string_view answer);

}  // namespace crewd::workbench
