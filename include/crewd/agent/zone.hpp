// The time zone of a turn.
#pragma once

#include <string>

#include "crewd/agent/turn.hpp"

namespace crewd::agent {

/// That of the last person to speak in it, or with none, the owner's. Empty for the host's.
[[nodiscard]] std::string zone_of(store::Database& db, const Turn& turn);

}  // namespace crewd::agent
