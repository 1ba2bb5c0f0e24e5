// The agent API's routes that change the board. Each is one of the board's actions.
#include "crewd/net/digest.hpp"

#include "exchange.hpp"

namespace crewd::web::moss {
namespace {

struct ActionRoute {
  const char* method;
  const char* path;
  const char* action;
};

constexpr ActionRoute action_routes[]{
    {"POST", "/tasks", "create_task"},
    {"PUT", "/tasks/{task_id}", "edit_task"},
    {"PUT", "/tasks/{task_id}/status", "set_status"},
    {"POST", "/tasks/{task_id}/cancel", "cancel"},
    {"POST", "/tasks/{task_id}/modules", "add_module"},
    {"POST", "/sub-tasks", "add_sub_task"},
    {"PUT", "/sub-tasks/{sub_task_id}", "edit"},
    {"POST", "/sub-tasks/{sub_task_id}/claim", "claim"},
    {"POST", "/sub-tasks/{sub_task_id}/start", "start"},
    {"POST", "/sub-tasks/{sub_task_id}/session", "bind_session"},
    {"POST", "/sub-tasks/{sub_task_id}/submit", "submit"},
    {"POST", "/sub-tasks/{sub_task_id}/block", "block"},
    {"POST", "/sub-tasks/{sub_task_id}/cancel", "cancel"},
    {"POST", "/sub-tasks/{sub_task_id}/reassign", "reassign"},
    {"POST", "/sub-tasks/{sub_task_id}/complete", "complete"},
    {"POST", "/sub-tasks/{sub_task_id}/rework", "rework"},
    {"POST", "/review-records", "review"},
    {"POST", "/scores/adjust", "adjust_score"},
    {"POST", "/logs", "log"},
    // OpenMOSS has none of these.
    {"POST", "/tasks/{task_id}/plan", "plan"},
    {"POST", "/tasks/{task_id}/run", "run"},
    {"POST", "/sub-tasks/{sub_task_id}/release", "release"},
    {"POST", "/sub-tasks/{sub_task_id}/give-up", "give_up"},
    {"POST", "/sub-tasks/{sub_task_id}/retry", "retry"},
    {"PUT", "/rules", "set_rule"},
};

/// The body, with the path's id in place of any that it gives.
Result<Json, net::ServerResponse> arguments_of(const net::ServerRequest& request, const ActionRoute& route) {
  Json arguments = trim(request.body).empty() ? Json::object() : parse_json_or_null(request.body);
  if (!arguments.is_object()) return std::unexpected(invalid("body", {{"", false, "The body must be a JSON object."}}));
  const std::string_view path = route.path;
  if (path.contains('{')) {
    const char* field = path.contains("{task_id}") ? "task_id" : "sub_task_id";
    arguments.erase("sub_task_id");
    arguments[field] = parameter(request, field);
  }
  // OpenMOSS's default, where the board's own is the task's type.
  if (path == "/sub-tasks" && member(arguments, "type").is_null()) arguments["type"] = "once";
  if (const auto bad = board::bad_fields(route.action, arguments); !bad.empty()) {
    return std::unexpected(invalid("body", bad));
  }
  return arguments;
}

Task<net::ServerResponse> commit_action(const BoardApi& api, board::Actor actor, const char* action, Json arguments) {
  Result<Json> done;
  const auto stored = co_await api.writer.try_commit(
      [&](store::Transaction& tx) { done = api.board.perform(tx, actor, action, arguments); });
  if (!stored) co_return refusal(503, stored.error().message);
  co_return done ? json_response(*done) : refusal(400, done.error().message);
}

Task<net::ServerResponse> take_action(const Exchange& exchange, const ActionRoute& route) {
  const board::Actor actor{exchange.member};
  if (const auto permitted = board::permits(actor, route.action); !permitted) {
    co_return refusal(403, permitted.error().message);
  }
  const auto arguments = arguments_of(exchange.request, route);
  if (!arguments) co_return arguments.error();
  if (route.action == std::string_view("adjust_score") &&
      !board::find_member(exchange.db(), text_at(*arguments, "agent_id"))) {
    co_return refusal(404, "There is no such agent.");
  }
  co_return co_await commit_action(exchange.api, actor, route.action, *arguments);
}

Task<net::ServerResponse> register_member(const BoardApi& api, net::ServerRequest request) {
  const std::string_view presented = net::header(request.headers, "X-Registration-Token");
  if (presented.empty()) co_return invalid("header", {{"x-registration-token", true, "Send the registration token."}});
  const std::string token = api.config.get()->board->registration_token;
  if (token.empty()) co_return refusal(403, "Registration is off until board.registrationToken is set in crewd.json.");
  const auto refused = co_await api.auth.verify(request.peer, token, net::matches_secret(presented, token),
                                                "That is not the registration token.");
  if (refused) co_return refusal(refused->status == 401 ? 403 : refused->status, refused->message);
  const ActionRoute route{"POST", "/agents/register", "add_member"};
  const auto arguments = arguments_of(request, route);
  if (!arguments) co_return arguments.error();
  co_return co_await commit_action(api, {}, route.action, *arguments);
}

}  // namespace

void add_changing_routes(Routes& routes, const BoardApi& api) {
  for (const ActionRoute& route : action_routes) {
    add_member_route(routes, api, route.method, route.path,
                     [&route](const Exchange& exchange) { return take_action(exchange, route); });
  }
  routes.add({.method = "POST",
              .path = "/api/agents/register",
              .access = Access::anyone,
              .handler = [api](net::ServerRequest request) { return register_member(api, std::move(request)); },
              .refuse = refusal});
}

}  // namespace crewd::web::moss
