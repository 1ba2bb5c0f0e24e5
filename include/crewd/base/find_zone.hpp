// A zone's rules, for the modules that link Abseil. Names are as in zones.hpp.
#pragma once

#include <string>

#include <absl/time/time.h>

#include "crewd/base/result.hpp"

namespace crewd {

[[nodiscard]] Result<absl::TimeZone> find_zone(const std::string& name);

}  // namespace crewd
