// What the file tools share.
#pragma once

#include <cstddef>

#include "crewd/tools/files.hpp"

namespace crewd::tools {

/// A larger file is for `exec`.
inline constexpr std::size_t largest_tool_file = std::size_t{64} << 20;

/// The file that `path` names, or `file_path`, as some models call it.
[[nodiscard]] Result<permissions::Place> place_in(const Json& arguments, const permissions::Boundary& boundary,
                                                  permissions::Access needed);

}  // namespace crewd::tools
