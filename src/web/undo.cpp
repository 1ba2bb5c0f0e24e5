#include <nlohmann/json.hpp>

#include "crewd/web/controls.hpp"

namespace crewd::web {
namespace {

Task<net::ServerResponse> undo_response(undo::Undo& undo, Json body) {
  if (!body.is_object()) co_return error_response(400, "The body must be a JSON object.");
  const Result<undo::Request> request = undo::read_request(text_at(body, "words"));
  if (!request) co_return error_response(400, request.error().message);
  const Result<std::string> text = co_await undo.serve(*request);
  co_return text ? json_response({{"text", *text}}) : error_response(400, text.error().message);
}

}  // namespace

void add_undo_route(Routes& routes, undo::Undo& undo) {
  routes.add({.method = "POST", .path = "/api/crewd/undo", .handler = [&undo](const net::ServerRequest& request) {
                return undo_response(undo, parse_json_or_null(request.body));
              }});
}

}  // namespace crewd::web
