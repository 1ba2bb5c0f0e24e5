// What the two transports over HTTP have in common. Use from the event loop only.
#pragma once

#include <string_view>

#include "link.hpp"

namespace crewd::mcp {

/// A GET for a stream of events, with the configured headers beside `headers`.
[[nodiscard]] net::Request get_request(const config::McpServer& settings, net::Headers headers);
/// The same for a POST of one message.
[[nodiscard]] net::Request post_request(const config::McpServer& settings, net::Headers headers, const Json& message);

/// Whether `url` may be sent the headers meant for `home`: it has the same origin, or is its upgrade to TLS.
[[nodiscard]] bool within_origin(std::string_view home, std::string_view url);

/// Succeeds on a 2xx status. Follows the redirects that keep the method and stay within the origin.
/// Without a sink, the body is left unread.
Task<Result<void, Fault>> send_to_server(net::Client& http, net::Request request, net::BodySink sink = {});
/// For a message that has no response to wait for.
Task<> send_regardless(net::Client& http, net::Request request);

}  // namespace crewd::mcp
