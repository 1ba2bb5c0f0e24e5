// Self-updates, Ops review, and the decision queue on owners' home pages.
#include "crewd/review/oversight.hpp"

#include "crewd/decisions/home_pages.hpp"
#include "crewd/web/upkeep.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

review::Oversight& wire_oversight(Core& core) {
  permissions::Ladder& ladder = core.ladder;
  auto& oversight = core.make<review::Oversight>(
      core.config, core.workshop, core.timers, core.commands, core.tasks, ladder.audit(), ladder.boundaries(),
      std::bind_front(&workbench::Workbench::runs_commands, &core.workbench));
  oversight.follow(core.messaging);
  web::add_review_routes(core.routes, core.writer, oversight);

  auto& pages = core.make<decisions::HomePages>(core.scope, core.clock, *core.db, core.config, core.channels,
                                                core.outbox, core.tasks);
  core.on_reload.emplace_back([&pages] { pages.refresh(); });
  return oversight;
}

}  // namespace crewd::app
