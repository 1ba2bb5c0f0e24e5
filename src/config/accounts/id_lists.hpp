// Lists of users and channels.
#pragma once

#include <string>
#include <vector>

#include "crewd/config/layers.hpp"

namespace crewd::config {

/// `<platform>:<id>` is that platform's id. One that names no platform is meant for each.
[[nodiscard]] std::vector<std::string> ids_meant(std::string_view written);

}  // namespace crewd::config
