// The board's tool and its chat command. Each role has its own tool, which knows only that role's actions.
#pragma once

#include "crewd/board/board.hpp"
#include "crewd/board/records.hpp"

namespace crewd::board {

[[nodiscard]] std::shared_ptr<agent::Tool> make_board_tool(Board& board, Role role);
[[nodiscard]] intake::Command board_command(Board& board, const config::Live& config);

/// The tasks that an action's `task_id` and `sub_task_id` lead to.
[[nodiscard]] std::vector<MainTask> tasks_named(store::Database& db, const Json& arguments);

/// Null for an agent with no board role, and for any sub-agent.
[[nodiscard]] const config::BoardSeat* seat_in(const agent::Turn& turn);

}  // namespace crewd::board
