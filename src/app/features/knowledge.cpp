// Closeouts to the knowledge officer, the `knowledge` tool, and lessons for new tasks.
#include "crewd/knowledge/knowledge.hpp"

#include "crewd/web/upkeep.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

agent::TurnObserver& wire_knowledge(Core& core) {
  auto& knowledge = core.make<knowledge::Knowledge>(core.scope, core.config, core.workshop, core.tasks,
                                                    core.ladder.boundaries(), core.messaging);
  web::add_knowledge_routes(core.routes, knowledge);
  const auto refresh = [&core, &knowledge] { core.scope.spawn("knowledge index", knowledge.refresh()); };
  core.on_start.emplace_back(refresh);
  core.on_reload.emplace_back(refresh);
  return knowledge;
}

}  // namespace crewd::app
