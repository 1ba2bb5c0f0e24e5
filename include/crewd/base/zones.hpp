// Time zones, by their names in the host's database: "Europe/Berlin". An empty name is the host's own zone.
#pragma once

#include <string>

#include "crewd/base/clock.hpp"
#include "crewd/base/result.hpp"

namespace crewd {

[[nodiscard]] Result<> check_zone(const std::string& name);
/// "Mon 2027-01-04 17:30 +05:30 Asia/Kolkata": a schedule takes the name, and a time the offset. For the host's zone,
/// or one that it does not know, "Mon 2027-01-04 12:00 UTC".
[[nodiscard]] std::string time_in(const std::string& zone, Time time);

}  // namespace crewd
