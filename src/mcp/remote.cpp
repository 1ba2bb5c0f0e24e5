#include "remote.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"

namespace crewd::mcp {
namespace {

constexpr Duration time_to_deliver = 10s;
constexpr int max_server_redirects = 5;

net::Request request_to(const config::McpServer& settings, const char* method, net::Headers headers) {
  for (const auto& [name, value] : settings.headers) {
    if (net::header(headers, name).empty()) headers.push_back({name, value});
  }
  // The caller's limit comes first, and tells the server that the call is off.
  const Duration limit = std::max(settings.request_timeout, settings.connect_timeout) + time_to_deliver;
  return {.method = method,
          .url = settings.url,
          .headers = std::move(headers),
          .idle_timeout = limit,
          .timeout = limit,
          .max_body = max_message_bytes};
}

/// Empty unless the response is a redirect that may be followed.
std::string redirect_of(const net::Request& request, const net::Response& response) {
  const int status = response.status;
  const std::string_view location = net::header(response.headers, "Location");
  const bool keeps_method = status == 307 || status == 308 || (status / 100 == 3 && request.method == "GET");
  if (!keeps_method || location.empty()) return "";
  std::string url = net::resolve_url(request.url, location);
  return within_origin(request.url, url) ? std::move(url) : "";
}

Fault refusal_in(const net::Response& response) {
  const int status = response.status;
  const std::string said = excerpt(text_at(member(parse_json_or_null(response.body), "error"), "message"), 500);
  const char* advice = status == 401 || status == 403 ? ". Check its headers in mcp.servers"
                       : status / 100 == 3            ? ". Set its url in mcp.servers to where it redirects"
                                                      : "";
  return {.kind = status < 500 ? Fault::Kind::refused : Fault::Kind::broken,
          .message = fmt::format("it answered HTTP {}{}{}{}", status, said.empty() ? "" : ": ", said, advice),
          .status = status};
}

}  // namespace

net::Request get_request(const config::McpServer& settings, net::Headers headers) {
  headers.push_back({"Accept", "text/event-stream"});
  return request_to(settings, "GET", std::move(headers));
}

net::Request post_request(const config::McpServer& settings, net::Headers headers, const Json& message) {
  headers.push_back({"Accept", "application/json, text/event-stream"});
  headers.push_back({"Content-Type", "application/json"});
  net::Request request = request_to(settings, "POST", std::move(headers));
  request.body = to_text(message);
  return request;
}

bool within_origin(std::string_view home, std::string_view url) {
  const std::string ours = net::origin_of(home);
  const std::string theirs = net::origin_of(url);
  const std::string host = net::host_of(home);
  return !theirs.empty() && (theirs == ours || (ours == "http://" + host && theirs == "https://" + host));
}

Task<Result<void, Fault>> send_to_server(net::Client& http, net::Request request, net::BodySink sink) {
  if (!sink) sink = [](const net::Response&, std::string_view) { return false; };
  for (int redirects = 0;; ++redirects) {
    const auto response = co_await http.send(request, sink);
    if (!response) {
      const net::Fault& fault = response.error();
      co_return std::unexpected(Fault{fault.sent ? Fault::Kind::broken : Fault::Kind::refused, fault.message});
    }
    if (response->status / 100 == 2) co_return Result<void, Fault>{};
    request.url = redirect_of(request, *response);
    if (request.url.empty() || redirects == max_server_redirects) co_return std::unexpected(refusal_in(*response));
  }
}

Task<> send_regardless(net::Client& http, net::Request request) {
  request.timeout = time_to_deliver;
  std::ignore = co_await send_to_server(http, std::move(request));
}

}  // namespace crewd::mcp
