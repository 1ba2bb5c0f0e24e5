// The ways in which JSON-RPC messages reach a server. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/config/mcp.hpp"
#include "crewd/mcp/needs.hpp"
#include "crewd/rpc/message.hpp"

namespace crewd::mcp {

using rpc::Answer;
using rpc::Fault;
using rpc::Listener;
using rpc::max_message_bytes;

/// Headers mean nothing over stdio. Destroying a link ends the server's process or its session.
class Link {
 public:
  virtual ~Link() = default;
  /// The response with the request's id. The caller bounds the wait.
  virtual Task<Answer> exchange(Json request, net::Headers headers) = 0;
  /// Sends a notification. Nothing that is sent after it has returned can overtake it.
  virtual Task<> tell(Json message, net::Headers headers) = 0;
  [[nodiscard]] virtual bool alive() const = 0;
};

[[nodiscard]] Result<std::shared_ptr<Link>> open_stdio(const Needs& needs, const config::McpServer& settings,
                                                       Listener listener);
[[nodiscard]] std::shared_ptr<Link> open_http(const Needs& needs, const config::McpServer& settings, Listener listener);
[[nodiscard]] std::shared_ptr<Link> open_sse(const Needs& needs, const config::McpServer& settings, Listener listener);

}  // namespace crewd::mcp
