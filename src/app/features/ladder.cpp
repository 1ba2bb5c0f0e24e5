// The autonomy ladder's routes. The ladder itself is part of the core, since other features build on it.
#include "crewd/web/ladder.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

void wire_ladder(Core& core) {
  web::add_ladder_routes(core.routes, core.writer, core.config, core.ladder, core.workbench);
}

}  // namespace crewd::app
