// The web console, and the listings that it shares with the command line.
#include "crewd/web/console.hpp"

#include "crewd/app/schemas.hpp"
#include "crewd/web/listings.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

void wire_console(Core& core) {
  web::add_console_files(core.routes);
  core.make<web::SignIns>(core.routes, core.door, core.clock, core.writer);
  web::add_change_feed(core.routes, core.clock, *core.db, core.history.changed);
  web::add_conversation_routes(core.routes, core.config, core.workshop);
  web::add_prompt_route(core.routes, core.config, core.workshop);
  web::add_listing_routes(core.routes, core.config, all_schemas());
}

}  // namespace crewd::app
