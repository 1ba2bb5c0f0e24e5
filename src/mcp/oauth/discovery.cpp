#include "discovery.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/mcp/login.hpp"
#include "crewd/net/loopback.hpp"
#include "crewd/net/url.hpp"

#include "../remote.hpp"

namespace crewd::mcp {
namespace {

/// Without its query, and without a slash at the end.
std::string path_of(std::string_view url) {
  url = url.substr(0, url.find_first_of("?#"));
  std::string_view path = url.substr(std::min(url.find('/', url.find("//") + 2), url.size()));
  if (path.ends_with('/')) path.remove_suffix(1);
  return std::string(path);
}

std::string well_known(std::string_view url, std::string_view name, std::string_view path) {
  return fmt::format("{}/.well-known/{}{}", net::origin_of(url), name, path);
}

/// A server elsewhere must not send us to this machine's own ports.
Result<> check_endpoint(std::string_view server_url, std::string_view url) {
  const bool leads_here = net::is_loopback(net::host_of(url)) && !net::is_loopback(net::host_of(server_url));
  if (is_protected(url) && !leads_here) return {};
  return fail("its login leads to \"{}\", which is not a public https address", excerpt(url, 200));
}

/// The head of the server's answer to a request with no token.
Task<Result<net::Response, net::Fault>> knock(net::Client& http, const config::McpServer& server) {
  net::Request request =
      (server.over_sse ? get_request(server, {}) : post_request(server, {}, rpc::request(0, "ping", Json::object())))
          .http;
  request.timeout = server.connect_timeout;
  return http.send(std::move(request), [](const net::Response&, std::string_view) { return false; });
}

Task<Result<net::Response>> get_document(net::Client& http, const config::McpServer& server, std::string url) {
  constexpr int most_redirects = 3;
  for (int redirects = 0;; ++redirects) {
    CREWD_CO_TRY(check_endpoint(server.url, url));
    auto response = co_await http.send(oauth_request("GET", url));
    if (!response) co_return fail("{}", response.error().message);
    const std::string next = net::resolve_url(url, net::header(response->headers, "Location"));
    if (response->status / 100 != 3 || redirects == most_redirects || !within_origin(url, next))
      co_return std::move(*response);
    url = next;
  }
}

/// The first of these that is a JSON object with this key; null when none is.
Task<Result<Json>> first_document(net::Client& http, const config::McpServer& server, std::vector<std::string> urls,
                                  const char* key) {
  for (const std::string& url : urls) {
    CREWD_CO_TRY(const auto& response, co_await get_document(http, server, url));
    if (response.status >= 500) co_return fail("{} answered HTTP {}", net::host_of(url), response.status);
    if (Json document = parse_json_or_null(response.body); response.status == 200 && document.contains(key))
      co_return document;
  }
  co_return Json();
}

/// Fills in the resource, the scope and the issuer.
Task<Result<Authority>> describe_resource(net::Client& http, const config::McpServer& server) {
  const auto challenge = co_await knock(http, server);
  if (!challenge) co_return fail("{}", challenge.error().message);
  const std::string origin = net::origin_of(server.url);
  const std::string path = path_of(server.url);
  std::vector<std::string> urls{well_known(origin, "oauth-protected-resource", path),
                                well_known(origin, "oauth-protected-resource", "")};
  if (const std::string named = challenge_parameter(challenge->headers, "resource_metadata"); !named.empty())
    urls.insert(urls.begin(), named);
  CREWD_CO_TRY(const auto& document, co_await first_document(http, server, urls, "resource"));

  // Up to revision 2025-03-26 there is no such document, and a server is its own authority.
  const auto issuers = texts_at(document, "authorization_servers");
  Authority found{.resource = document.is_null() ? origin + path : text_at(document, "resource"),
                  .scope = challenge_parameter(challenge->headers, "scope"),
                  .issuer = issuers.empty() ? origin : issuers.front()};
  if (found.scope.empty()) found.scope = join(texts_at(document, "scopes_supported"), " ");
  // Or a server could have us fetch a token for another, and hand it over.
  if (net::origin_of(found.resource) != origin || !(path + "/").starts_with(path_of(found.resource) + "/"))
    co_return fail("it asks for a token that is meant for \"{}\", not for its url", excerpt(found.resource, 200));
  co_return found;
}

Result<> read_endpoints(const Json& metadata, Authority& found) {
  const std::string& issuer = text_at(metadata, "issuer");
  if (net::origin_of(issuer) != net::origin_of(found.issuer))
    return fail("its authorization server calls itself \"{}\", not \"{}\"", excerpt(issuer, 200), found.issuer);
  const auto methods = texts_at(metadata, "code_challenge_methods_supported");
  if (!methods.empty() && !contains_ignoring_case(methods, "S256"))
    return fail("its authorization server does not support PKCE with S256");
  found.issuer = issuer;
  found.authorization_endpoint = text_at(metadata, "authorization_endpoint");
  found.token_endpoint = text_at(metadata, "token_endpoint");
  found.registration_endpoint = text_at(metadata, "registration_endpoint");
  found.takes_metadata_url = flag_at(metadata, "client_id_metadata_document_supported");
  found.names_itself = flag_at(metadata, "authorization_response_iss_parameter_supported");
  // Without it many grant no refresh token, and the login ends within the hour. Alone, it would replace their default.
  const std::string offline = "offline_access";
  if (!found.scope.empty() && !found.scope.contains(offline) &&
      contains_ignoring_case(texts_at(metadata, "scopes_supported"), offline))
    found.scope += " " + offline;
  return {};
}

/// Takes a token or a quoted string from the start of `rest`.
std::string take_challenge_value(std::string_view& rest) {
  std::string value;
  const bool quoted = rest.starts_with('"');
  std::size_t at = quoted ? 1 : 0;
  for (; at < rest.size() && (quoted ? rest[at] != '"' : rest[at] != ',' && rest[at] != ' '); ++at) {
    if (quoted && rest[at] == '\\' && at + 1 < rest.size()) ++at;
    value += rest[at];
  }
  rest.remove_prefix(std::min(at + 1, rest.size()));
  return value;
}

}  // namespace

bool is_protected(std::string_view url) {
  const std::string origin = net::origin_of(url);
  return origin.starts_with("https://") || (origin.starts_with("http://") && net::is_loopback(net::host_of(url)));
}

Task<bool> asks_for_login(net::Client& http, const config::McpServer& server) {
  const auto answer = co_await knock(http, server);
  co_return answer.has_value() && answer->status == 401;
}

Task<Result<Authority>> discover_authority(net::Client& http, const config::McpServer& server) {
  if (!is_protected(server.url)) co_return fail("its url is not https, so its tokens could be read on the way");
  CREWD_CO_TRY(auto&& found, co_await describe_resource(http, server));
  const std::string path = path_of(found.issuer);
  const std::vector<std::string> urls{well_known(found.issuer, "oauth-authorization-server", path),
                                      well_known(found.issuer, "openid-configuration", path),
                                      net::origin_of(found.issuer) + path + "/.well-known/openid-configuration"};
  CREWD_CO_TRY(const auto& metadata, co_await first_document(http, server, urls, "token_endpoint"));
  if (metadata.is_null())
    co_return fail("it does not say where to sign in. If it takes a token, put that in headers.Authorization");
  CREWD_CO_TRY(read_endpoints(metadata, found));
  CREWD_CO_TRY(check_endpoint(server.url, found.authorization_endpoint));
  CREWD_CO_TRY(check_endpoint(server.url, found.token_endpoint));
  if (!found.registration_endpoint.empty()) {
    CREWD_CO_TRY(check_endpoint(server.url, found.registration_endpoint));
  }
  co_return found;
}

std::string challenge_parameter(const net::Headers& headers, std::string_view name) {
  for (const net::Header& header : headers) {
    if (!equal_ignoring_case(header.name, "WWW-Authenticate")) continue;
    for (std::string_view rest = header.value; rest.contains('=');) {
      const std::size_t equals = rest.find('=');
      const std::string_view before = trim(rest.substr(0, equals));
      rest = trim(rest.substr(equals + 1));
      std::string value = take_challenge_value(rest);
      if (equal_ignoring_case(before.substr(before.find_last_of(" ,") + 1), name)) return value;
    }
  }
  return "";
}

net::Request oauth_request(const char* method, std::string url, net::Headers headers, std::string body) {
  headers.push_back({"Accept", "application/json"});
  return {.method = method,
          .url = std::move(url),
          .headers = std::move(headers),
          .body = std::move(body),
          .timeout = 30s,
          .max_body = std::size_t{1} << 20};
}

std::string oauth_error(const net::Response& response) {
  const Json body = parse_json_or_null(response.body);
  std::string words = fmt::format("HTTP {}", response.status);
  for (const char* key : {"error", "error_description"}) {
    if (!text_at(body, key).empty()) words += ", " + excerpt(mask_secrets(text_at(body, key)), 200);
  }
  return words;
}

}  // namespace crewd::mcp
