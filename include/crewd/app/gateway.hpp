// Running a gateway in this process, from taking the state folder's lock to the end of its last job.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "crewd/terminal/call.hpp"

namespace crewd::web {
class Routes;
}

namespace crewd::app {

enum class Scale {
  routes,  ///< Nothing runs; the routes can be called in-process.
  local,   ///< Also turns and the control socket.
  full,    ///< Also the accounts, timers and the TCP listener.
};

struct GatewayOptions {
  Scale scale = Scale::full;
  std::optional<std::uint16_t> port;
  bool verbose = false;
};

/// The gateway runs for as long as `work` does, and is then shut down in order.
Task<terminal::Outcome> with_gateway(const terminal::Call& call, GatewayOptions options,
                                     std::function<Task<terminal::Outcome>(const web::Routes&)> work);

/// Runs a full gateway until SIGTERM or SIGINT. `started` is awaited once it serves.
Task<terminal::Outcome> run_gateway(const terminal::Call& call, GatewayOptions options,
                                    std::function<Task<>()> started = {});

}  // namespace crewd::app
