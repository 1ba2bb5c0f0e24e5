// The team that `crewd init --board` adds to the starter crew.
#pragma once

#include "crewd/setup/starter.hpp"

namespace crewd::setup {

[[nodiscard]] std::vector<StarterMember> board_team();

/// The section of crewd.json that gives the team its roles.
[[nodiscard]] std::string board_settings();

/// Writes the team's workspaces and crewd.json, where they are missing.
Result<> install_board_team(const config::Paths& paths);

}  // namespace crewd::setup
