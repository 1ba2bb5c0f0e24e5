#include "crewd/web/routes.hpp"

#include <algorithm>
#include <optional>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

#include "refusals.hpp"

namespace crewd::web {
namespace {

std::optional<net::Fields> match_path(std::string_view pattern, std::string_view path) {
  const auto wanted = split(pattern, '/');
  const auto given = split(path, '/');
  if (wanted.size() != given.size()) return std::nullopt;
  net::Fields captured;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].starts_with('{') && !given[i].empty()) {
      captured.emplace_back(wanted[i].substr(1, wanted[i].size() - 2), given[i]);
    } else if (wanted[i] != given[i]) {
      return std::nullopt;
    }
  }
  return captured;
}

bool takes_method(const Route& route, std::string_view method) {
  return route.method == (method == "HEAD" ? "GET" : method);
}

net::ServerResponse answer_with(const Result<Json>& result) {
  return result ? json_response(*result) : error_response(400, result.error().message);
}

}  // namespace

void Routes::move(std::string_view from, const std::string& to) {
  for (Route& route : routes_) {
    if (route.path == from) route.path = to;
  }
}

const Route* Routes::find(const net::ServerRequest& request) const {
  const Route* on_path = nullptr;
  for (const Route& route : routes_) {
    if (!match_path(route.path, request.path)) continue;
    if (takes_method(route, request.method)) return &route;
    on_path = &route;
  }
  return on_path;
}

net::Handler Routes::surrounded(const Route& route) const {
  // Not a copy, since a stream may refer to what the handler has captured.
  net::Handler handler = std::cref(route.handler);
  if (route.access != Access::owner) return handler;
  for (const Layer& layer : layers_) {
    handler = [&layer, next = std::move(handler)](net::ServerRequest request) {
      return layer(std::move(request), next);
    };
  }
  return handler;
}

Task<net::ServerResponse> Routes::serve(net::ServerRequest request, Access granted) const {
  std::vector<std::string> allowed;
  for (const Route& route : routes_) {
    const auto captured = route.access <= granted ? match_path(route.path, request.path) : std::nullopt;
    if (!captured) continue;
    if (takes_method(route, request.method)) {
      request.query.insert(request.query.begin(), captured->begin(), captured->end());
      const net::Handler handler = surrounded(route);
      co_return co_await handler(std::move(request));
    }
    allowed.push_back(route.method);
  }
  if (allowed.empty()) co_return refusal_at(request.path, 404, "There is nothing at this path.");
  auto refusal = find(request)->refuse(405, fmt::format("This path takes {}.", join(allowed, " or ")));
  refusal.headers.push_back({"Allow", join(allowed, ", ")});
  co_return refusal;
}

std::string parameter(const net::ServerRequest& request, std::string_view name) {
  const auto found = std::ranges::find(request.query, name, &net::Fields::value_type::first);
  return found == request.query.end() ? "" : found->second;
}

net::ServerResponse json_response(const Json& body, int status) {
  return {.status = status,
          .headers = {{"Content-Type", "application/json"}, {"Cache-Control", "no-store"}},
          .body = to_text(body)};
}

net::ServerResponse error_response(int status, std::string_view message) {
  return json_response({{"error", message}}, status);
}

net::Handler reading(std::function<Result<Json>(const net::ServerRequest&)> read) {
  return [read = std::move(read)](net::ServerRequest request) -> Task<net::ServerResponse> {
    co_return answer_with(read(request));
  };
}

net::Handler changing(store::Writer& writer, Change change) {
  return [&writer, change = std::move(change)](net::ServerRequest request) -> Task<net::ServerResponse> {
    const auto body = parse_json(request.body);
    if (!body) co_return answer_with(body);
    Result<Json> result;
    const auto stored = co_await writer.try_commit(
        [&](store::Transaction& tx) { tx.attempt([&] { return (result = change(tx, *body)).has_value(); }); });
    co_return stored ? answer_with(result) : error_response(503, stored.error().message);
  };
}

void add_action_route(Routes& routes, std::string_view path, Action action) {
  const auto handler = [action = std::move(action)](net::ServerRequest request) -> Task<net::ServerResponse> {
    Json body = request.body.empty() ? Json::object() : parse_json_or_null(request.body);
    if (!body.is_object()) co_return error_response(400, "The body must be a JSON object.");
    const Result<Json> answer = co_await action(std::move(body));
    co_return answer ? json_response(*answer) : error_response(400, mask_secrets(answer.error().message));
  };
  routes.add({.method = "POST", .path = fmt::format("/api/crewd/{}", path), .handler = handler});
}

void add_change_route(Routes& routes, store::Writer& writer, std::string_view path, Change change) {
  routes.add(
      {.method = "POST", .path = fmt::format("/api/crewd/{}", path), .handler = changing(writer, std::move(change))});
}

}  // namespace crewd::web
