// crewd cron: list, add, edit, enable, disable, remove, run and runs
#include "crewd/config/schedules.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"

namespace crewd::cli {
namespace {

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
  if (call.has("--tools")) job["payload"]["toolsAllow"] = Json::array({call.text("--tools")});
  if (call.has("--no-deliver")) job["delivery"]["mode"] = "none";
  if (call.has("--keep-after-run")) job["deleteAfterRun"] = false;
  return job;
}

Task<Outcome> change_job(const Call& call, std::string action, Result<Json> job) {
  if (!job) co_return exit_with(Exit::Code::usage, job.error().message);
  const Json body{{"id", call.text("id")}, {"job", *job}};
  CREWD_CO_TRY(const auto& answer, co_await change_state(call, "cron/" + action, body));
  const auto field = [&](std::string_view key) { return text_at(answer, key); };
  if (call.has("--json")) {
    print_json(answer);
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
          {"--tools", "The only tools that it may use, with commas between; '*' for all", Takes::text},
          {"--at", "Once: an ISO time, or a wait such as 20m", Takes::text},
          {"--every", "An interval such as 30m", Takes::text},
          {"--cron", "A cron expression", Takes::text},
          {"--tz", "The time zone of --cron or --at", Takes::text},
          {"--name", "A name to list it by", Takes::text},
          {"--to", "channel:<id> or user:<id>; by default the agent's channel", Takes::text},
          {"--thread", "A thread there", Takes::text},
          {"--account", "The account to post through", Takes::text},
          {"--no-deliver", "Post nothing"},
          {"--session", "isolated (the default), main or session:<name>", Takes::text},
          {"--model", "In place of the agent's", Takes::text},
          {"--timeout-seconds", "The limit on one run", Takes::number},
          {"--keep-after-run", "Keep a one-off job listed once it has succeeded"},
          {"--json", "Print the job as JSON"}};
}

}  // namespace

void add_cron_verbs(Verbs& verbs) {
  const Option id{"id", "The job's name, or the start of its id", Takes::text, true};
  const Verb list = listing_verb(listings::cron_jobs());
  verbs.push_back({"cron", "List and change scheduled jobs and heartbeats", list.options, list.run, "automations"});
  verbs.push_back(list);
  verbs.push_back({"cron add", "Schedule a job", job_options({"--agent", "Whom it wakes", Takes::text}), add_cron_job});
  verbs.push_back({"cron edit", "Change a job", job_options(id), edit_cron_job});
  verbs.push_back({"cron enable", "Resume a job or heartbeat", {id}, enable_cron_job});
  verbs.push_back({"cron disable", "Suspend a job or heartbeat", {id}, disable_cron_job});
  verbs.push_back(
      {.name = "cron remove", .summary = "Remove a job", .options = {id}, .run = remove_cron_job, .alias = "rm"});
  verbs.push_back({"cron run", "Run a job now", {id}, run_cron_job});
  verbs.push_back(listing_verb(listings::cron_runs()));
}

}  // namespace crewd::cli
