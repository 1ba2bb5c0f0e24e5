// The routes that change jobs, reviews, self-updates and the knowledge index. All are POST, and for the owner.
#pragma once

#include "crewd/knowledge/knowledge.hpp"
#include "crewd/review/oversight.hpp"
#include "crewd/schedules/scheduler.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::web {

/// cron/add {job}, cron/update {id, job}, cron/remove {id}, cron/run {id}
void add_cron_routes(Routes& routes, store::Writer& writer, schedules::Scheduler& scheduler);
/// reviews/decide {id, verdict, notes}, changes/revert {id, force}
void add_review_routes(Routes& routes, store::Writer& writer, review::Oversight& oversight);
/// knowledge/index
void add_knowledge_routes(Routes& routes, knowledge::Knowledge& knowledge);

}  // namespace crewd::web
