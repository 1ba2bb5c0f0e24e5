// What programs call: completions, hooks and metrics.
#include "crewd/web/entry_points.hpp"
#include "crewd/web/metrics.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

agent::TurnObserver& wire_http(Core& core) {
  auto& entry_points =
      core.make<web::EntryPoints>(core.routes, core.door, core.config, core.workshop, core.runner, core.timers);
  core.on_reload.emplace_back([&entry_points] { entry_points.follow_config(); });
  return entry_points.observer();
}

agent::TurnObserver& wire_metrics(Core& core) {
  return core.make<web::Metrics>(core.routes, core.scope, core.config, core.intake, core.workshop, core.runner);
}

}  // namespace crewd::app
