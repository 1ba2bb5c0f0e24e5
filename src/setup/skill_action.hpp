// The `gateway` tool's skills.install.
#pragma once

#include "crewd/permissions/approvals.hpp"

namespace crewd::setup {

/// From a public https repository, into one agent's workspace, where a skill gets none of the gateway's variables.
/// It replaces nothing, and nothing is fetched before an owner approves.
Task<agent::ToolResult> install_skill_for(const agent::Call& call, permissions::Approvals& approvals);

}  // namespace crewd::setup
