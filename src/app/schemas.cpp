// The one list of tables.
#include "crewd/app/schemas.hpp"

#include "crewd/agent/imported.hpp"
#include "crewd/agent/pauses.hpp"
#include "crewd/agent/sessions.hpp"
#include "crewd/agent/usage.hpp"
#include "crewd/board/records.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/importer/import.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/knowledge/lessons.hpp"
#include "crewd/mcp/servers.hpp"
#include "crewd/model/facts.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/permissions/policy.hpp"
#include "crewd/platform/state.hpp"
#include "crewd/progress/troubles.hpp"
#include "crewd/queue/outbox.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/review/reviews.hpp"
#include "crewd/schedules/jobs.hpp"
#include "crewd/search/index.hpp"
#include "crewd/store/file_index.hpp"
#include "crewd/store/vectors.hpp"
#include "crewd/tools/memory.hpp"
#include "crewd/tools/messaging.hpp"
#include "crewd/web/console.hpp"
#include "crewd/web/entry_points.hpp"
#include "crewd/web/repeats.hpp"
#include "crewd/work/work.hpp"
#include "crewd/workbench/workbench.hpp"

#include "forgetting/erasure.hpp"

namespace crewd::app {

std::span<const store::Schema> all_schemas() {
  static const std::vector<store::Schema> schemas = [] {
    std::vector<store::Schema> all;
    all.push_back(store::file_index_schema());
    all.push_back(store::vectors_schema());
    all.push_back(chat::History::schema());
    all.push_back(queue::Inbox::schema());
    all.push_back(queue::Outbox::schema());
    all.push_back(queue::Timers::schema());
    all.push_back(work::schema());
    all.push_back(intake::schema());
    all.push_back(agent::schema());
    all.push_back(agent::usage_schema());
    all.push_back(agent::pauses_schema());
    all.push_back(agent::imported_schema());
    all.push_back(importer::import_schema());
    all.push_back(permissions::ladder_schema());
    all.push_back(workbench::schema());
    all.push_back(tools::messaging_schema());
    all.push_back(crew::tasks_schema());
    all.push_back(crew::discussions_schema());
    all.push_back(knowledge::knowledge_schema());
    all.push_back(review::reviews_schema());
    all.push_back(schedules::jobs_schema());
    all.push_back(board::schema());
    for (const store::Schema& schema : web::EntryPoints::schemas()) all.push_back(schema);
    all.push_back(tools::memory_schema());
    all.push_back(mcp::schema());
    all.push_back(permissions::policy_schema());
    all.push_back(web::SignIns::schema());
    all.push_back(web::Repeats::schema());
    all.push_back(model::limits_schema());
    all.push_back(progress::schema());
    all.push_back(forgetting_schema());
    all.push_back(work::upgrade_schema());
    all.push_back(platform::State::schema());
    all.push_back(search::schema());
    return all;
  }();
  return schemas;
}

}  // namespace crewd::app
