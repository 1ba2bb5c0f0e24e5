// Limits on what models may cost.
#include "crewd/agent/budgets.hpp"

#include "crewd/web/budgets.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

void wire_budgets(Core& core) {
  core.workshop.budgets = &core.make<agent::Budgets>(core.workshop, core.runner, core.timers);
  web::add_budget_route(core.routes, core.config, *core.workshop.budgets);
  core.on_reload.emplace_back([&core] { core.runner.resume_paused(); });
}

}  // namespace crewd::app
