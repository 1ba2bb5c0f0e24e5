// The web console, and the listings that it shares with the command line.
#include "crewd/web/console.hpp"

#include <array>

#include "crewd/cli/served.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {
namespace {

constexpr std::array served_listings{"agents list",    "audit",
                                     "board logs",     "board members",
                                     "board points",   "board reviews",
                                     "board rule",     "board sub-tasks",
                                     "board tasks",    "changes",
                                     "checkpoints",    "closeouts",
                                     "cron",           "inbox",
                                     "knowledge list", "knowledge search",
                                     "messages",       "reviews",
                                     "rules",          "tasks",
                                     "usage",          "why"};

}  // namespace

void wire_console(Core& core) {
  web::add_console_files(core.routes);
  core.make<web::SignIns>(core.routes, core.door, core.clock, core.writer);
  web::add_change_feed(core.routes, core.clock, *core.db, core.history.changed);
  web::add_conversation_routes(core.routes, core.config, core.workshop);
  web::add_prompt_route(core.routes, core.config, core.workshop);

  for (const char* verb : served_listings) cli::serve_listing(core.routes, core.config, verb);
}

}  // namespace crewd::app
