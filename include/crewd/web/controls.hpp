// The owner's small routes: deciding, cancelling and revoking, jobs, and budgets. Use from the event loop only.
#pragma once

#include "crewd/agent/budgets.hpp"
#include "crewd/crew/protocol.hpp"
#include "crewd/knowledge/knowledge.hpp"
#include "crewd/permissions/ladder.hpp"
#include "crewd/review/oversight.hpp"
#include "crewd/schedules/scheduler.hpp"
#include "crewd/undo/undo.hpp"
#include "crewd/web/routes.hpp"
#include "crewd/workbench/workbench.hpp"

namespace crewd::web {

/// Under /api/crewd:
///   POST /approvals/approve {id, always}, /approvals/deny {id}
///   POST /grants/add {agent, folder, readOnly} or {agent, host}, /rules/add {agent, rule}
///   POST /grants/revoke {id}, /rules/revoke {agent, rule}
///   GET  /sandbox                       {trouble}, which is empty when a sandbox can start
void add_ladder_routes(Routes& routes, store::Writer& writer, const config::Live& config, permissions::Ladder& ladder,
                       workbench::Workbench& workbench);

/// POST /api/crewd/undo {words}, with the words of `!undo`, answers {text}.
void add_undo_route(Routes& routes, undo::Undo& undo);

/// POST /api/crewd/pairing/approve {code} and /api/crewd/pairing/revoke {user}.
void add_pairing_routes(Routes& routes, store::Writer& writer);

/// POST /api/crewd/tasks/cancel {id}.
void add_task_routes(Routes& routes, store::Writer& writer, crew::Protocol& protocol);

/// cron/add {job}, cron/update {id, job}, cron/remove {id}, cron/run {id}
void add_cron_routes(Routes& routes, store::Writer& writer, schedules::Scheduler& scheduler);
/// reviews/decide {id, verdict, notes}, changes/revert {id, force}
void add_review_routes(Routes& routes, store::Writer& writer, review::Oversight& oversight);
/// knowledge/index
void add_knowledge_routes(Routes& routes, knowledge::Knowledge& knowledge);

/// GET /api/crewd/budgets: {scope, period, unit, limit, spent} for each limit on tokens or on usd.
/// POST /api/crewd/budgets/continue {id}.
void add_budget_routes(Routes& routes, store::Writer& writer, const config::Live& config, agent::Budgets& budgets);

}  // namespace crewd::web
