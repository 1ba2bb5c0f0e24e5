// Ops's tool for the gateway's own configuration, log and decisions.
#include "crewd/setup/gateway_tool.hpp"

#include <nlohmann/json.hpp>

#include "../gateway/core.hpp"

namespace crewd::app {
namespace {

Task<Result<Json>> own_status(const web::Routes& routes) {
  net::ServerRequest request{.method = "GET", .path = "/api/crewd/status"};
  const net::ServerResponse response = co_await routes.serve(std::move(request), web::Access::owner);
  co_return parse_json(response.body);
}

}  // namespace

void wire_gateway_tool(Core& core) {
  core.workshop.tools.add(setup::make_gateway_tool(*core.db, *core.http, core.ladder.approvals(),
                                                   [&core] { return own_status(core.routes); }));
}

}  // namespace crewd::app
