// The task board, and its routes.
#include "crewd/web/board.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

agent::TurnObserver& wire_board(Core& core) {
  auto& board = core.make<board::Board>(core.config, core.workshop, core.timers, core.tasks);
  board.share_folders(core.ladder.boundaries());
  board.add_commands(core.commands);
  web::add_board_routes(core.routes, {core.clock, core.config, core.writer, core.door, board});
  const auto follow_config = [&core, &board] { core.scope.spawn("the board's members", board.follow_config()); };
  core.on_start.emplace_back(follow_config);
  core.on_reload.emplace_back(follow_config);
  return board.observer();
}

}  // namespace crewd::app
