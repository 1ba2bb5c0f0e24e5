// crewd gateway
#include "crewd/app/gateway.hpp"

#include <limits>

#include "../verb.hpp"

namespace crewd::cli {
namespace {

Task<Outcome> serve_in_foreground(const Call& call) {
  app::GatewayOptions options{.verbose = call.has("--verbose")};
  if (const auto port = call.number("--port")) {
    if (*port > std::numeric_limits<std::uint16_t>::max()) {
      co_return exit_with(Exit::Code::usage, fmt::format("--port {} is not a port; the highest is 65535.", *port));
    }
    options.port = static_cast<std::uint16_t>(*port);
  }
  co_return co_await app::run_gateway(call, options);
}

}  // namespace

void add_gateway_verbs(Verbs& verbs) {
  verbs.push_back({.name = "gateway",
                   .summary = "Run the gateway in the foreground",
                   .options = {{"--port", "The HTTP port, in place of gateway.port", Takes::number},
                               {"--verbose", "Log at debug level"}},
                   .run = serve_in_foreground});
}

}  // namespace crewd::cli
