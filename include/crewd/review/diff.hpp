// Comparing and merging texts by line, with git's `diff` and `merge-file`. Each call blocks while git runs.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/result.hpp"

namespace crewd::review {

/// The hunks, with two lines of context. Where there can be none, one line in brackets that says why.
[[nodiscard]] std::string unified_diff(std::string_view before, std::string_view after);

/// `current` with the step from `before` to `after` taken back. Fails where a later edit is in the step's lines, or
/// directly above them. A byte order mark, CRLF and a missing last line end are each merged as an edit of their own.
[[nodiscard]] Result<std::string> merge_without(std::string_view before, std::string_view after,
                                                std::string_view current);

}  // namespace crewd::review
