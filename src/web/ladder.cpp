#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/web/controls.hpp"

namespace crewd::web {
namespace {

Task<net::ServerResponse> sandbox_response(workbench::Workbench& workbench) {
  const std::string trouble = co_await workbench.sandbox_trouble();
  co_return json_response({{"trouble", trouble}});
}

std::string_view decider_in(const Json& body) {
  return text_at(body, "from") == "console" ? "the console" : "the command line";
}

}  // namespace

void add_ladder_routes(Routes& routes, store::Writer& writer, const config::Live& config, permissions::Ladder& ladder,
                       workbench::Workbench& workbench) {
  const auto post = [&](const std::string& path, auto change) {
    const auto answer = [change](store::Transaction& tx, const Json& body) -> Result<Json> {
      CREWD_TRY(change(tx, body));
      return Json::object();
    };
    add_change_route(routes, writer, path, answer);
  };
  post("approvals/approve", [&ladder](store::Transaction& tx, const Json& body) {
    return ladder.decide(tx, integer_at(body, "id"),
                         flag_at(body, "always") ? permissions::Answer::always : permissions::Answer::approve,
                         decider_in(body));
  });
  post("approvals/deny", [&ladder](store::Transaction& tx, const Json& body) {
    return ladder.decide(tx, integer_at(body, "id"), permissions::Answer::deny, decider_in(body));
  });
  post("grants/revoke",
       [](store::Transaction& tx, const Json& body) { return permissions::revoke_grant(tx, integer_at(body, "id")); });
  post("rules/revoke", [&config](store::Transaction& tx, const Json& body) {
    return permissions::revoke_rule(tx, *config.get(), lower(text_at(body, "agent")), text_at(body, "rule"));
  });
  routes.add({.path = "/api/crewd/sandbox",
              .handler = [&workbench](const net::ServerRequest&) { return sandbox_response(workbench); }});
}

}  // namespace crewd::web
