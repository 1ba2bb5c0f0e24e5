#pragma once

#include <span>

#include "crewd/store/database.hpp"

namespace crewd::app {

/// Every module's tables.
[[nodiscard]] std::span<const store::Schema> all_schemas();

}  // namespace crewd::app
