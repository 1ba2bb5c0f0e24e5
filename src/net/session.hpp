// The server's side of one connection. Use from the event loop only.
#pragma once

#include <map>
#include <string>

#include "crewd/net/server.hpp"

#include "stream.hpp"

namespace crewd::net {

/// The connections that wait for the head of a request, each with the reading of Clock::awake() when it began to.
using IdleConnections = std::map<Stream*, Duration>;

/// What a listener's connections know of each other.
struct ListenerLoad {
  IdleConnections idle;
  std::size_t held_bytes = 0;  ///< Of large requests that are arriving or being answered.
};

/// Answers requests one after another, until either side has had enough.
Task<> serve_connection(Stream& stream, std::string peer, const Handler& handler, const ServerLimits& limits,
                        ListenerLoad& load);

/// Answers 503, whatever was asked.
Task<> turn_away(Stream& stream, const ServerLimits& limits);

}  // namespace crewd::net
