// The difference between two texts as one run of lines: all but what they share at the start and at the end.
// Pure functions, in linear time.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace crewd::review {

[[nodiscard]] std::string unified_hunk(std::string_view before, std::string_view after);

/// `current` with the step from `before` to `after` taken back. Empty when later edits have touched the same lines.
[[nodiscard]] std::optional<std::string> undo_hunk(std::string_view before, std::string_view after,
                                                   std::string_view current);

}  // namespace crewd::review
