// Patterns in which "*" stands for any text.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace crewd {

/// Whether one of the lower-case patterns matches the whole of `name`, in any letter case.
[[nodiscard]] bool matches_any_wildcard(std::span<const std::string> patterns, std::string_view name);

}  // namespace crewd
