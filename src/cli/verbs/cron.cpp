// crewd cron: list, add, edit, enable, disable, remove, run and runs
#include "crewd/base/text.hpp"
#include "crewd/config/schedules.hpp"
#include "crewd/crew/jobs.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Outcome list_cron_jobs(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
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
  for (const crew::CronJob& job : crew::list_jobs(**db, lower(call.text("--agent")))) {
    const auto runs = crew::list_runs(**db, job.id, 1);
    const auto* last = runs.empty() ? nullptr : runs.data();
    listing.rows.push_back({job.id, job.name, job.agent, crew::schedule_text(job.schedule), name(job.state),
                            job.next_at, last ? name(last->status) : "", last ? name(last->delivery) : "", job.tokens,
                            job.cost, job.note.empty() && last ? last->note + last->delivery_error : job.note,
                            job.message, job.session, job.to.account, job.to.conversation, job.to.thread});
  }
  print_listing(call, listing);
  return {};
}

Outcome list_cron_runs(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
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
  for (const crew::JobRun& run : crew::list_runs(**db, call.text("id"), row_limit(call))) {
    listing.rows.push_back({run.slot, run.job, name(run.status), name(run.delivery), run.tokens, run.cost, run.note,
                            run.delivery_error, run.finished_at});
  }
  print_listing(call, listing);
  return {};
}

/// The options as a job in OpenClaw's JSON form.
Result<Json> job_from(const Call& call) {
  Json job = Json::object();
  constexpr std::pair<const char*, const char*> places[] = {{"--name", "/name"},
                                                            {"--agent", "/agentId"},
                                                            {"--session", "/sessionTarget"},
                                                            {"--at", "/schedule/at"},
                                                            {"--cron", "/schedule/expr"},
                                                            {"--tz", "/schedule/tz"},
                                                            {"--to", "/delivery/to"},
                                                            {"--thread", "/delivery/threadId"},
                                                            {"--account", "/delivery/accountId"},
                                                            {"--model", "/payload/model"},
                                                            {"--message", "/payload/message"}};
  for (const auto& [option, place] : places) {
    if (call.has(option)) job[Json::json_pointer(place)] = call.text(option);
  }
  if (call.has("--every")) {
    const auto every = config::read_duration(call.text("--every"));
    if (!every)
      return fail(R"(--every "{}" is not an interval. Write it as 90s, 30m, 12h or 1d.)", call.text("--every"));
    job["schedule"]["everyMs"] = every->count();
  }
  if (const auto seconds = call.number("--timeout-seconds")) job["payload"]["timeoutSeconds"] = *seconds;
  if (call.has("--no-deliver")) job["delivery"]["mode"] = "none";
  if (call.has("--keep-after-run")) job["deleteAfterRun"] = false;
  return job;
}

Task<Outcome> change_job(const Call& call, std::string action, Result<Json> job) {
  if (!job) co_return exit_with(Exit::Code::usage, job.error().message);
  const Json body{{"id", call.text("id")}, {"job", *job}};
  const auto answer = co_await change_state(call, "cron/" + action, body);
  if (!answer) co_return std::unexpected(answer.error());
  const auto field = [&](std::string_view key) { return text_at(*answer, key); };
  if (call.has("--json")) {
    print_json(*answer);
  } else if (action == "remove") {
    print(fmt::format("Removed \"{}\".\n", field("name")));
  } else if (action == "run") {
    print(field("status") == "running" ? "It is queued. `crewd cron runs` shows how it went.\n"
                                       : fmt::format("It was not run. {}\n", field("note")));
  } else {
    print(fmt::format("Job {} (\"{}\") is {}: {}.{}\n", field("id"), field("name"), field("state"), field("schedule"),
                      field("nextRun").empty() ? "" : fmt::format(" Its next run is at {}.", field("nextRun"))));
  }
  co_return Outcome();
}

Task<Outcome> add_cron_job(const Call& call) {
  if (!call.has("--at") && !call.has("--every") && !call.has("--cron")) {
    return change_job(call, "add", fail("Say when, with --at, --every or --cron."));
  }
  return change_job(call, "add", job_from(call));
}

Task<Outcome> edit_cron_job(const Call& call) { return change_job(call, "update", job_from(call)); }
Task<Outcome> enable_cron_job(const Call& call) { return change_job(call, "update", Json{{"enabled", true}}); }
Task<Outcome> disable_cron_job(const Call& call) { return change_job(call, "update", Json{{"enabled", false}}); }
Task<Outcome> remove_cron_job(const Call& call) { return change_job(call, "remove", Json()); }
Task<Outcome> run_cron_job(const Call& call) { return change_job(call, "run", Json()); }

std::vector<Option> job_options(Option first) {
  return {std::move(first),
          {"--message", "What the agent is told", Takes::text},
          {"--at", "Once: an ISO time, or a wait such as 20m", Takes::text},
          {"--every", "An interval such as 30m", Takes::text},
          {"--cron", "A cron expression", Takes::text},
          {"--tz", "The time zone of --cron or --at", Takes::text},
          {"--name", "A name to list it by", Takes::text},
          {"--to", "channel:<id> or user:<id>; by default the agent's channel", Takes::text},
          {"--thread", "A thread there", Takes::text},
          {"--account", "The Slack account to post through", Takes::text},
          {"--no-deliver", "Post nothing"},
          {"--session", "isolated (the default), main or session:<name>", Takes::text},
          {"--model", "In place of the agent's", Takes::text},
          {"--timeout-seconds", "The limit on one run", Takes::number},
          {"--keep-after-run", "Keep a one-off job listed once it has succeeded"},
          {"--json", "Print the job as JSON"}};
}

}  // namespace

void add_cron_verbs(Verbs& verbs) {
  const Option id{"id", "The job's id", Takes::text, true};
  const std::vector<Option> listing{{"--agent", "Only this agent's", Takes::text}, json_option()};
  verbs.push_back({.name = "cron",
                   .summary = "List and change scheduled jobs and heartbeats",
                   .options = listing,
                   .run = list_cron_jobs,
                   .alias = "automations"});
  verbs.push_back({"cron list", "List jobs and heartbeats, with what they have cost", listing, list_cron_jobs});
  verbs.push_back({"cron add", "Schedule a job", job_options({"--agent", "Whom it wakes", Takes::text}), add_cron_job});
  verbs.push_back({"cron edit", "Change a job", job_options(id), edit_cron_job});
  verbs.push_back({"cron enable", "Resume a job or heartbeat", {id}, enable_cron_job});
  verbs.push_back({"cron disable", "Suspend a job or heartbeat", {id}, disable_cron_job});
  verbs.push_back(
      {.name = "cron remove", .summary = "Remove a job", .options = {id}, .run = remove_cron_job, .alias = "rm"});
  verbs.push_back({"cron run", "Run a job now", {id}, run_cron_job});
  verbs.push_back({"cron runs",
                   "List runs and missed slots",
                   {{"id", "Only this job's", Takes::text}, limit_option(), json_option()},
                   list_cron_runs});
}

}  // namespace crewd::cli
