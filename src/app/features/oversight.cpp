// Self-updates, Ops review, and the decision queue on owners' home pages.
#include "crewd/crew/oversight.hpp"

#include "crewd/crew/home_pages.hpp"
#include "crewd/web/upkeep.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

void wire_oversight(Core& core) {
  tools::Ladder& ladder = core.ladder;
  auto& oversight =
      core.make<crew::Oversight>(core.config, core.workshop, core.timers, core.commands, core.tasks, ladder.audit(),
                                 ladder.boundaries(), std::bind_front(&tools::Ladder::runs_commands, &ladder));
  oversight.follow(core.messaging);
  web::add_review_routes(core.routes, core.writer, oversight);

  auto& pages =
      core.make<crew::HomePages>(core.scope, core.clock, *core.db, core.config, core.channels, core.outbox, core.tasks);
  core.on_reload.emplace_back([&pages] { pages.refresh(); });
}

}  // namespace crewd::app
