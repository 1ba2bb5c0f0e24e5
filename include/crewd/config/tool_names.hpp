// Tools by the names that people write.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace crewd::config {

/// Groups and aliases become names, as a ToolRule has them.
[[nodiscard]] std::vector<std::string> tool_names(std::span<const std::string> written);

}  // namespace crewd::config
