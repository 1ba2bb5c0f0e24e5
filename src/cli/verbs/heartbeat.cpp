// crewd system heartbeat last, enable and disable
#include "crewd/base/text.hpp"
#include "crewd/schedules/jobs.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

constexpr const char* no_heartbeat =
    "No heartbeat is scheduled. The gateway schedules one for each agent with `heartbeat.every` in openclaw.json.";

std::vector<schedules::CronJob> heartbeat_jobs(store::Database& db, const Call& call) {
  auto jobs = schedules::list_jobs(db, lower(call.text("--agent")));
  std::erase_if(jobs, [](const schedules::CronJob& job) { return !job.heartbeat; });
  return jobs;
}

Outcome list_last_heartbeats(const Call& call) {
  CREWD_TRY(const auto& db, read_database(call));
  Listing listing{no_heartbeat};
  for (const schedules::CronJob& job : heartbeat_jobs(*db, call)) {
    const auto runs = schedules::list_runs(*db, job.id, 1);
    const auto* last = runs.empty() ? nullptr : runs.data();
    listing.rows.push_back({{"agent", "agent", job.agent},
                            {"state", "state", name(job.state)},
                            {"lastRunAt", "last beat", last ? std::optional(last->slot) : std::nullopt},
                            {"status", "result", last ? name(last->status) : ""},
                            {"delivery", "delivery", last ? name(last->delivery) : ""},
                            {"nextRunAt", "next beat", job.next_at},
                            {"note", "note", job.note.empty() && last ? last->note + last->delivery_error : job.note}});
  }
  print_listing(call, listing);
  return {};
}

Task<Outcome> switch_heartbeats(const Call& call, bool enabled) {
  CREWD_CO_TRY(auto&& db, read_database(call));
  const auto jobs = heartbeat_jobs(*db, call);
  db.reset();
  if (jobs.empty()) co_return fail("{}", no_heartbeat);
  for (const schedules::CronJob& job : jobs) {
    const Json body{{"id", job.id}, {"job", {{"enabled", enabled}}}};
    CREWD_CO_TRY(const auto& answer, co_await change_state(call, "cron/update", body));
    print(fmt::format("The heartbeat of {} is {}.\n", job.agent, text_at(answer, "state")));
  }
  co_return Outcome();
}

Task<Outcome> enable_heartbeats(const Call& call) { return switch_heartbeats(call, true); }
Task<Outcome> disable_heartbeats(const Call& call) { return switch_heartbeats(call, false); }

}  // namespace

void add_heartbeat_verbs(Verbs& verbs) {
  const Option agent{"--agent", "Only this agent's", Takes::text};
  verbs.push_back({.name = "system", .summary = "Manage heartbeats"});
  verbs.push_back({.name = "system heartbeat", .summary = "Show, suspend and resume heartbeats"});
  verbs.push_back(
      {"system heartbeat last", "Show each one's latest beat", {agent, json_option()}, list_last_heartbeats});
  verbs.push_back({"system heartbeat enable", "Resume them", {agent}, enable_heartbeats});
  verbs.push_back({"system heartbeat disable", "Suspend them, also across restarts", {agent}, disable_heartbeats});
}

}  // namespace crewd::cli
