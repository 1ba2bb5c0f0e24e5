// The crew's protocol: tasks, delegation and discussions.
#include "crewd/crew/protocol.hpp"

#include "crewd/web/tasks.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

agent::TurnObserver& wire_protocol(Core& core) {
  auto& protocol = core.make<crew::Protocol>(core.scope, core.config, core.workshop, core.runner, core.timers,
                                             core.intake, core.tasks);
  protocol.follow(core.ladder.audit(), core.ladder.boundaries());
  protocol.follow(core.messaging);
  protocol.add_commands(core.commands);
  web::add_task_routes(core.routes, core.writer, protocol);
  core.on_start.emplace_back([&protocol] { protocol.start(); });
  const auto follow_config = [&core, &protocol] {
    core.scope.spawn("the work of absent agents", protocol.follow_config());
  };
  core.on_start.emplace_back(follow_config);
  core.on_reload.emplace_back(follow_config);
  return protocol.observer();
}

}  // namespace crewd::app
