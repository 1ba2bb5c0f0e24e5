// Scheduled jobs and their runs.
#include "crewd/listings/definitions.hpp"
#include "crewd/schedules/scheduler.hpp"

namespace crewd::listings {
namespace {

Rows list_cron_jobs(store::Database& db, const Arguments& given) {
  Listing listing{"Nothing is scheduled. Ask an agent, or see `crewd cron add --help`."};
  for (const schedules::CronJob& job : schedules::list_jobs(db, chosen_agent(given))) {
    const auto runs = schedules::list_runs(db, job.id, 1);
    const auto* last = runs.empty() ? nullptr : runs.data();
    listing.rows.push_back(
        with_address({{"id", "id", job.id},
                      {"name", "name", job.name},
                      {"agent", "agent", job.agent},
                      {"schedule", "schedule", schedules::schedule_text(job.schedule)},
                      {"state", "state", name(job.state)},
                      {"nextRunAt", "next run", job.next_at},
                      {"lastStatus", "last run", last ? name(last->status) : ""},
                      {"lastDelivery", "delivery", last ? name(last->delivery) : ""},
                      {"tokens", "tokens", job.tokens},
                      {"cost", "cost ($)", rounded_to_four(job.cost)},
                      {"note", "note", job.note.empty() && last ? last->note + last->delivery_error : job.note},
                      {"message", job.message},
                      {"session", job.session}},
                     job.to));
  }
  return listing;
}

Rows list_cron_runs(store::Database& db, const Arguments& given) {
  Listing listing{"No run is on record."};
  std::string id = given.text("id");
  // The runs of a job that has been removed are still found by its id.
  if (!id.empty() && schedules::list_runs(db, id, 1).empty()) {
    CREWD_TRY(const auto& job, schedules::job_for(db, {}, id));
    id = job.id;
  }
  for (const schedules::JobRun& run : schedules::list_runs(db, id, row_limit(given))) {
    listing.rows.push_back({{"slot", "slot", run.slot},
                            {"job", "job", run.job},
                            {"name", "name", schedules::find_job(db, run.job).value_or(schedules::CronJob{}).name},
                            {"status", "run", name(run.status)},
                            {"delivery", "delivery", name(run.delivery)},
                            {"tokens", "tokens", run.tokens},
                            {"cost", "cost ($)", rounded_to_four(run.cost)},
                            {"note", "note", run.note},
                            {"deliveryError", "delivery error", run.delivery_error},
                            {"finishedAt", run.finished_at}});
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
          {{"id", "Only this job's, by its name or id", Takes::text}, limit_option()},
          list_cron_runs};
}

}  // namespace crewd::listings
