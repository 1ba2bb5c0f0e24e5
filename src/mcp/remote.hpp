// What the two transports over HTTP have in common. Use from the event loop only.
#pragma once

#include <string_view>

#include "link.hpp"
#include "oauth/tokens.hpp"

namespace crewd::mcp {

struct RemoteRequest {
  net::Request http;
  std::optional<LoginSource> login;  ///< Where its token comes from.
};

/// A GET for a stream of events, with the configured headers beside `headers`.
[[nodiscard]] RemoteRequest get_request(const config::McpServer& settings, net::Headers headers);
/// The same for a POST of one message.
[[nodiscard]] RemoteRequest post_request(const config::McpServer& settings, net::Headers headers, const Json& message);

/// Whether `url` may be sent the headers meant for `home`: it has the same origin, or is its upgrade to TLS.
[[nodiscard]] bool within_origin(std::string_view home, std::string_view url);

/// Succeeds on a 2xx status. Follows the redirects that keep the method and stay within the origin.
/// A token that is refused is renewed, once. Without a sink, the body is left unread.
Task<Result<void, Fault>> send_to_server(const Needs& needs, RemoteRequest request, net::BodySink sink = {});
/// For a message that has no response to wait for.
Task<> send_regardless(Needs needs, RemoteRequest request);

}  // namespace crewd::mcp
