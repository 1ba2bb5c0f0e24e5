// Scheduled jobs and their runs.
#include "crewd/base/text.hpp"
#include "crewd/listings/definitions.hpp"
#include "crewd/schedules/jobs.hpp"

namespace crewd::listings {
namespace {

Rows list_cron_jobs(store::Database& db, const Arguments& given) {
  Listing listing{.columns = {{"id", "id"},
                              {"name", "name"},
                              {"agent", "agent"},
                              {"schedule", "schedule"},
                              {"state", "state"},
                              {"nextRunAt", "next run"},
                              {"lastStatus", "last run"},
                              {"lastDelivery", "delivery"},
                              {"tokens", "tokens"},
                              {"cost", "cost ($)"},
                              {"note", "note"},
                              {"message"},
                              {"session"},
                              {"account"},
                              {"channel"},
                              {"thread"}},
                  .when_empty = "Nothing is scheduled. Ask an agent, or see `crewd cron add --help`."};
  for (const schedules::CronJob& job : schedules::list_jobs(db, chosen_agent(given))) {
    const auto runs = schedules::list_runs(db, job.id, 1);
    const auto* last = runs.empty() ? nullptr : runs.data();
    listing.rows.push_back({job.id, job.name, job.agent, schedules::schedule_text(job.schedule), name(job.state),
                            job.next_at, last ? name(last->status) : "", last ? name(last->delivery) : "", job.tokens,
                            job.cost, job.note.empty() && last ? last->note + last->delivery_error : job.note,
                            job.message, job.session, job.to.account, job.to.conversation, job.to.thread});
  }
  return listing;
}

Rows list_cron_runs(store::Database& db, const Arguments& given) {
  Listing listing{.columns = {{"slot", "slot"},
                              {"job", "job"},
                              {"status", "run"},
                              {"delivery", "delivery"},
                              {"tokens", "tokens"},
                              {"cost", "cost ($)"},
                              {"note", "note"},
                              {"deliveryError", "delivery error"},
                              {"finishedAt"}},
                  .when_empty = "No run is on record."};
  for (const schedules::JobRun& run : schedules::list_runs(db, given.text("id"), row_limit(given))) {
    listing.rows.push_back({run.slot, run.job, name(run.status), name(run.delivery), run.tokens, run.cost, run.note,
                            run.delivery_error, run.finished_at});
  }
  return listing;
}

}  // namespace

Definition cron_jobs() {
  return {"cron list", "List jobs and heartbeats, with what they have cost", {agent_option()}, list_cron_jobs};
}

Definition cron_runs() {
  return {"cron runs",
          "List runs and missed slots",
          {{"id", "Only this job's", Takes::text}, limit_option()},
          list_cron_runs};
}

}  // namespace crewd::listings
