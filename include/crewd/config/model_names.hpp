// The names in the catalog of models.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crewd::config {

/// In lower case, with "-" for "." and without a maker's prefix.
[[nodiscard]] std::vector<std::string> catalog_names(std::string_view provider);

}  // namespace crewd::config
