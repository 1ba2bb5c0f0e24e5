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

void add_budget_route(Routes& routes, const config::Live& config, agent::Budgets& budgets) {
  const auto read = [&](const net::ServerRequest&) {
    return standings_json(budgets.standings(*config.get()->budgets));
  };
  routes.add({.path = "/api/crewd/budgets", .handler = reading(read)});
}

}  // namespace crewd::web
