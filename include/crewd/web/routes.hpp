// The HTTP API as a table. A route knows nothing of how its request arrived: the transport says how far the caller is
// trusted. Use from the event loop only.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/net/server.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::web {

enum class Access { anyone, owner };

[[nodiscard]] net::ServerResponse json_response(const Json& body, int status = 200);
/// `{"error": message}`, which the command line shows as it is.
[[nodiscard]] net::ServerResponse error_response(int status, std::string_view message);

struct Route {
  std::string method = "GET";
  /// A segment such as `{id}` matches any, and is read with parameter().
  std::string path;
  Access access = Access::owner;
  net::Handler handler;
  /// Words a refusal that is made before the handler is reached.
  net::ServerResponse (*refuse)(int status, std::string_view message) = error_response;
};

class Routes {
 public:
  /// Add every route before the first request.
  void add(Route route) { routes_.push_back(std::move(route)); }
  /// Has every request for an owner's route pass through `layer`, which calls the handler.
  using Layer = std::function<Task<net::ServerResponse>(net::ServerRequest, net::Handler)>;
  void surround(Layer layer) { layers_.push_back(std::move(layer)); }
  /// Gives the routes at one path another.
  void move(std::string_view from, const std::string& to);
  /// The route that serves the request, else one that takes another method on its path, else null.
  [[nodiscard]] const Route* find(const net::ServerRequest& request) const;
  /// A route above the caller's access is answered as if it did not exist.
  Task<net::ServerResponse> serve(net::ServerRequest request, Access granted) const;

 private:
  [[nodiscard]] net::Handler surrounded(const Route& route) const;

  std::vector<Route> routes_;
  std::vector<Layer> layers_;
};

/// From the path, else the query; empty when absent.
[[nodiscard]] std::string parameter(const net::ServerRequest& request, std::string_view name);

/// Answers with the value, or with 400 and the error.
[[nodiscard]] net::Handler reading(std::function<Result<Json>(const net::ServerRequest&)> read);

using Change = std::function<Result<Json>(store::Transaction&, const Json&)>;
/// Runs `change` on the request's JSON body in a transaction, and answers once that is on disk. An error undoes it.
[[nodiscard]] net::Handler changing(store::Writer& writer, Change change);
/// The owner's POST /api/crewd/`path`, served by changing().
void add_change_route(Routes& routes, store::Writer& writer, std::string_view path, Change change);

using Action = std::function<Task<Result<Json>>(Json body)>;
/// The same for a change that has to wait for something, and so makes its own commits. The body is an object.
void add_action_route(Routes& routes, std::string_view path, Action action);

}  // namespace crewd::web
