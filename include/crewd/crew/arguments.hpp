// What the crew's tools share in reading their arguments.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crewd/base/json.hpp"
#include "crewd/forms/tasks.hpp"

namespace crewd::crew {

/// Text, or a list as one item a line. Known secrets are masked.
[[nodiscard]] std::string prose_at(const Json& arguments, std::string_view key);
/// Empty when it is absent. A number in quotes counts.
[[nodiscard]] Result<std::optional<int>> figure_at(const Json& arguments, std::string_view key, int least, int most);
[[nodiscard]] Result<forms::Card> card_at(const Json& arguments);

}  // namespace crewd::crew
