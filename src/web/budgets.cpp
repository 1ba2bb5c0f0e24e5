#include <nlohmann/json.hpp>

#include "crewd/web/controls.hpp"

namespace crewd::web {
namespace {

Json standings_json(const std::vector<agent::Budgets::Standing>& standings) {
  Json rows = Json::array();
  for (const auto& [scope, cap, spent] : standings) {
    const char* const period = cap.period == config::Period::day ? "day" : "month";
    const auto add = [&](const char* unit, const Json& limit, const Json& used) {
      rows.push_back({{"scope", scope},
                      {"period", period},
                      {"unit", unit},
                      {"limit", limit},
                      {"spent", used},
                      {"unpricedTokens", spent.unpriced_tokens}});
    };
    if (cap.dollars) add("usd", *cap.dollars, spent.charged());
    if (cap.tokens) add("tokens", *cap.tokens, spent.tokens);
  }
  return rows;
}

}  // namespace

void add_budget_routes(Routes& routes, store::Writer& writer, const config::Live& config, agent::Budgets& budgets) {
  const auto read = [&](const net::ServerRequest&) {
    return standings_json(budgets.standings(*config.get()->budgets));
  };
  routes.add({.path = "/api/crewd/budgets", .handler = reading(read)});
  add_change_route(routes, writer, "budgets/continue",
                   [&budgets](store::Transaction& tx, const Json& body) -> Result<Json> {
                     const std::string& id = text_at(body, "id");
                     CREWD_TRY(budgets.go_on(tx, id, "the owner"));
                     return Json{{"id", id}};
                   });
}

}  // namespace crewd::web
