// Deciding approvals and taking back grants and rules, for the command line.
#pragma once

#include "crewd/permissions/ladder.hpp"
#include "crewd/web/routes.hpp"
#include "crewd/workbench/workbench.hpp"

namespace crewd::web {

/// Under /api/crewd:
///   POST /approvals/approve {id, always}, /approvals/deny {id}
///   POST /grants/revoke {id}, /rules/revoke {agent, rule}
///   GET  /sandbox                       {trouble}, which is empty when a sandbox can start
void add_ladder_routes(Routes& routes, store::Writer& writer, const config::Live& config, permissions::Ladder& ladder,
                       workbench::Workbench& workbench);

}  // namespace crewd::web
