// The ways in which JSON-RPC messages reach a server. Use from the event loop only.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <nlohmann/json.hpp>

#include "crewd/config/mcp.hpp"
#include "crewd/mcp/servers.hpp"

namespace crewd::mcp {

inline constexpr std::size_t max_message_bytes = std::size_t{16} << 20;

struct Fault {
  enum class Kind {
    broken,   ///< The server may have acted.
    refused,  ///< It turned the request down, or never got it.
    expired,  ///< It no longer knows our session, and so did not act.
  };
  Kind kind = Kind::broken;
  std::string message;
  int status = 0;  ///< Over HTTP.
};

using Answer = Result<Json, Fault>;

/// Takes a request or a notification from the server, and returns the reply, or null for none.
using Listener = std::function<Json(const Json& message)>;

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
