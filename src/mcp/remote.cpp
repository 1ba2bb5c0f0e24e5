#include "remote.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"

#include "oauth/discovery.hpp"

namespace crewd::mcp {
namespace {

constexpr Duration time_to_deliver = 10s;
constexpr int max_server_redirects = 5;

RemoteRequest request_to(const config::McpServer& settings, const char* method, net::Headers headers) {
  for (const auto& [name, value] : settings.headers) {
    const bool is_replaced = settings.oauth && equal_ignoring_case(name, "Authorization");
    if (!is_replaced && net::header(headers, name).empty()) headers.push_back({name, value});
  }
  // The caller's limit comes first, and tells the server that the call is off.
  const Duration limit = std::max(settings.request_timeout, settings.connect_timeout) + time_to_deliver;
  RemoteRequest request{{.method = method,
                         .url = settings.url,
                         .headers = std::move(headers),
                         .idle_timeout = limit,
                         .timeout = limit,
                         .max_body = max_message_bytes}};
  if (settings.oauth) request.login = {settings.name, settings.url, settings.oauth->login_file};
  return request;
}

/// Empty unless the response is a redirect that may be followed.
std::string redirect_of(const RemoteRequest& request, const net::Response& response) {
  const int status = response.status;
  const std::string_view location = net::header(response.headers, "Location");
  const bool keeps_method = status == 307 || status == 308 || (status / 100 == 3 && request.http.method == "GET");
  if (!keeps_method || location.empty()) return "";
  std::string url = net::resolve_url(request.http.url, location);
  return within_origin(request.http.url, url) ? std::move(url) : "";
}

std::string advice_on(const RemoteRequest& request, const net::Response& response) {
  if (response.status / 100 == 3) return ". Set its url in mcp.servers to where it redirects";
  if (response.status != 401 && response.status != 403) return "";
  if (!request.login) return R"(. Check its headers in mcp.servers, or set auth: "oauth" if it wants a login)";
  const std::string scope = challenge_parameter(response.headers, "scope");
  if (challenge_parameter(response.headers, "error") != "insufficient_scope")
    return ": " + login_advice(request.login->server);
  return fmt::format(". Add \"{}\" to its oauth.scope; then {}", excerpt(scope, 200),
                     login_advice(request.login->server));
}

Fault refusal_in(const RemoteRequest& request, const net::Response& response) {
  const int status = response.status;
  const std::string said = excerpt(text_at(member(parse_json_or_null(response.body), "error"), "message"), 500);
  const std::string advice = advice_on(request, response);
  return {.kind = status < 500 ? Fault::Kind::refused : Fault::Kind::broken,
          .message = fmt::format("it answered HTTP {}{}{}{}", status, said.empty() ? "" : ": ", said, advice),
          .status = status};
}

Task<Result<net::Response, Fault>> send_once(const Needs& needs, net::Request request, const std::string& token,
                                             const net::BodySink& sink) {
  if (!token.empty()) request.headers.push_back({"Authorization", "Bearer " + token});
  auto response = co_await needs.http.send(std::move(request), sink);
  if (response) co_return std::move(*response);
  const net::Fault& fault = response.error();
  co_return std::unexpected(Fault{fault.sent ? Fault::Kind::broken : Fault::Kind::refused, fault.message});
}

Task<Result<net::Response, Fault>> send_signed_in(const Needs& needs, const RemoteRequest& request,
                                                  const net::BodySink& sink) {
  std::string refused;
  if (!request.login) co_return co_await send_once(needs, request.http, refused, sink);
  for (;;) {
    const Result<std::string> token = co_await access_token(needs, *request.login, refused);
    if (!token) co_return std::unexpected(Fault{Fault::Kind::refused, token.error().message});
    auto response = co_await send_once(needs, request.http, *token, sink);
    if (!response || response->status != 401 || !refused.empty()) co_return response;
    refused = *token;
  }
}

}  // namespace

RemoteRequest get_request(const config::McpServer& settings, net::Headers headers) {
  headers.push_back({"Accept", "text/event-stream"});
  return request_to(settings, "GET", std::move(headers));
}

RemoteRequest post_request(const config::McpServer& settings, net::Headers headers, const Json& message) {
  headers.push_back({"Accept", "application/json, text/event-stream"});
  headers.push_back({"Content-Type", "application/json"});
  RemoteRequest request = request_to(settings, "POST", std::move(headers));
  request.http.body = to_text(message);
  return request;
}

bool within_origin(std::string_view home, std::string_view url) {
  const std::string ours = net::origin_of(home);
  const std::string theirs = net::origin_of(url);
  const std::string host = net::host_of(home);
  return !theirs.empty() && (theirs == ours || (ours == "http://" + host && theirs == "https://" + host));
}

Task<Result<void, Fault>> send_to_server(const Needs& needs, RemoteRequest request, net::BodySink sink) {
  if (!sink) sink = [](const net::Response&, std::string_view) { return false; };
  for (int redirects = 0;; ++redirects) {
    CREWD_CO_TRY(const auto& response, co_await send_signed_in(needs, request, sink));
    if (response.status / 100 == 2) co_return Result<void, Fault>{};
    request.http.url = redirect_of(request, response);
    if (request.http.url.empty() || redirects == max_server_redirects)
      co_return std::unexpected(refusal_in(request, response));
  }
}

Task<> send_regardless(Needs needs, RemoteRequest request) {
  request.http.timeout = time_to_deliver;
  std::ignore = co_await send_to_server(needs, std::move(request));
}

}  // namespace crewd::mcp
