// What the gateway tells systemd: the protocol of sd_notify(3). Use from the event loop only.
#pragma once

#include <string_view>

#include "crewd/base/clock.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::app {

/// Sends "READY=1" or the like to NOTIFY_SOCKET, if there is one. It never blocks, and a failure is only logged.
void notify_manager(const config::Environment& environment, std::string_view state);

/// Shows that the event loop turns, as often as WATCHDOG_USEC asks, until cancelled. With no watchdog it only waits.
Task<> feed_watchdog(const config::Environment& environment, Clock& clock);

}  // namespace crewd::app
