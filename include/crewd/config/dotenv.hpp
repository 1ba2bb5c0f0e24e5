// The state folder's .env, for commands that put variables there. These block.
#pragma once

#include "crewd/base/result.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::config {

/// Empty when there is no such file.
[[nodiscard]] Result<Environment> stored_variables(const Paths& paths);
/// Sets these, and keeps the file's other lines.
Result<> store_variables(const Paths& paths, const Environment& variables);

}  // namespace crewd::config
