// From a server's URL to the endpoints at which one signs in to it: RFC 9728, then RFC 8414 or OpenID Connect.
// Use from the event loop only.
#pragma once

#include <string>

#include "crewd/base/json.hpp"
#include "crewd/config/mcp.hpp"
#include "crewd/net/http.hpp"

namespace crewd::mcp {

/// Every endpoint here is protected.
struct Authority {
  std::string resource;  ///< What the tokens are for.
  std::string scope;     ///< What the server asks for.
  std::string issuer;
  std::string authorization_endpoint;
  std::string token_endpoint;
  std::string registration_endpoint;  ///< May be empty.
  bool takes_metadata_url = false;    ///< A URL can stand for a client, which then need not register.
  bool names_itself = false;          ///< It promises `iss` beside each code.
};

Task<Result<Authority>> discover_authority(net::Client& http, const config::McpServer& server);

/// A parameter of the WWW-Authenticate headers; empty when there is none.
[[nodiscard]] std::string challenge_parameter(const net::Headers& headers, std::string_view name);

/// A request to an authorization server, within bounds.
[[nodiscard]] net::Request oauth_request(const char* method, std::string url, net::Headers headers = {},
                                         std::string body = {});
/// "HTTP 400, invalid_grant: ..."
[[nodiscard]] std::string oauth_error(const net::Response& response);

}  // namespace crewd::mcp
