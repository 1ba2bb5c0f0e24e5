// Keys and values that OpenClaw has renamed. After normalise(), readers know only the current spelling.
#pragma once

#include <string>
#include <vector>

#include "crewd/config/node.hpp"
#include "crewd/config/report.hpp"

namespace crewd::config {

/// Moved nodes keep their file, line and written path. Where both spellings are set, the current one wins.
void normalise(Node& root, Report& report);

/// The keys of a path that may use an old spelling, as they are today.
[[nodiscard]] std::vector<std::string> current_spelling(std::vector<std::string> keys);

/// An old key whose values differ from those of its successor, as `disabled` does from `enabled`.
[[nodiscard]] bool has_values_of_its_own(std::string_view key);

}  // namespace crewd::config
