// The board's tool and its chat command. Each role has its own tool, which knows only that role's actions.
#pragma once

#include "crewd/board/board.hpp"

namespace crewd::board {

[[nodiscard]] std::shared_ptr<agent::Tool> make_board_tool(Board& board, Role role);
[[nodiscard]] intake::Command board_command(Board& board, const config::Live& config);

/// Null for an agent with no board role, and for any sub-agent.
[[nodiscard]] const config::BoardSeat* seat_in(const agent::Turn& turn);

}  // namespace crewd::board
