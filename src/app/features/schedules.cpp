// Cron jobs and heartbeats.
#include "crewd/schedules/scheduler.hpp"
#include "crewd/web/upkeep.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

agent::TurnObserver& wire_schedules(Core& core) {
  auto& scheduler =
      core.make<schedules::Scheduler>(core.clock, core.writer, core.config, core.inbox, core.outbox, core.timers);
  core.workshop.tools.add(schedules::make_cron_tool(scheduler));
  web::add_cron_routes(core.routes, core.writer, scheduler);
  const auto follow = [&core, &scheduler] { core.scope.spawn("heartbeats", scheduler.follow_config()); };
  core.on_start.emplace_back(follow);
  core.on_reload.emplace_back(follow);
  return scheduler;
}

}  // namespace crewd::app
