// The `cron` tool, with OpenClaw's arguments.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "job_json.hpp"
#include "job_records.hpp"

namespace crewd::schedules {
namespace {

constexpr int runs_shown = 20;

/// A job outlives the conversation and spends money, so it is not taken from a guest, nor at second hand. The
/// gateway's other wakes are second hand too: a reminder or a review carries anyone's words.
bool may_schedule(const agent::Turn& turn) {
  return !turn.session.is_subagent() &&
         std::ranges::all_of(turn.wakes, [](const queue::Item& wake) { return wake.from_owner || is_job(wake); });
}

/// A report on an owner's request is shown the tool too, though it cannot use it: without it, the session's requests
/// would start differently, and miss the cache.
bool is_shown_cron(store::Database& db, const agent::Turn& turn) {
  if (may_schedule(turn)) return true;
  const auto own = turn.attended() ? std::nullopt : work::find(db, turn.first().work);
  return own && own->kind == work::Kind::request && own->by_owner && own->session == turn.session.key;
}

template <class T>
Result<std::string> as_json_text(const Result<T>& result, const JobAuthor& reader) {
  if (!result) return std::unexpected(result.error());
  return to_text(write_json(*result, &reader));
}

template <class T>
std::string as_json_lines(const std::vector<T>& rows, const JobAuthor& reader, std::string_view otherwise) {
  std::string text;
  for (const T& row : rows) text += to_text(write_json(row, &reader)) + "\n";
  return text.empty() ? std::string(otherwise) : text;
}

/// Models also send the job as text, or put its fields beside the action.
Json job_argument(const Json& arguments) {
  for (const char* key : {"job", "patch"}) {
    const Json& given = member(arguments, key);
    if (!given.is_null()) return given.is_string() ? parse_json_or_null(text_at(arguments, key)) : given;
  }
  Json rest = arguments;
  for (const char* key : {"action", "jobId", "id"}) rest.erase(key);
  return rest;
}

struct CronActions {
  Scheduler& scheduler;
  work::Audiences& audiences;

  /// A job's words are from where it was asked for. One that was made outside the chat is as private as its posts.
  Result<> may_see(store::Transaction& tx, const JobAuthor& reader, const CronJob& job) {
    const work::Id own = work_of(tx, job);
    return work::requests_behind(tx.db(), own).empty() ? audiences.may_read(tx, reader.work, job.to)
                                                       : audiences.may_read(tx, reader.work, own);
  }

  std::string list(store::Transaction& tx, const JobAuthor& reader) {
    auto jobs = list_jobs(tx.db(), reader.agent);
    const auto withheld = std::erase_if(jobs, [&](const CronJob& job) { return !may_see(tx, reader, job); });
    if (withheld == 0) return as_json_lines(jobs, reader, "No jobs.");
    return as_json_lines(jobs, reader, "") + fmt::format("{} in private conversations are left out.", withheld);
  }

  Result<std::string> act(store::Transaction& tx, const agent::Call& call) {
    const agent::Turn& turn = call.turn;
    const Json& arguments = call.arguments;
    if (!may_schedule(turn))
      return fail(
          "Only an owner can have jobs scheduled, in a turn that answers their own message. Ask them to confirm it.");
    const JobAuthor author{turn.session.agent, turn.session.key, turn.reply_to(), turn.first().work,
                           agent::zone_of(tx.db(), turn)};
    const std::string action = lower(text_at(arguments, "action"));
    const std::string& id = text_at(arguments, text_at(arguments, "jobId").empty() ? "id" : "jobId");
    if (action == "list" || action == "status") return list(tx, author);
    if (action == "add") return as_json_text(scheduler.add(tx, author, job_argument(arguments)), author);
    if (const auto job = job_for(tx.db(), author, id)) {
      if (const auto passes = may_see(tx, author, *job); !passes) {
        return fail("That job's conversation {}. Say so: it can be managed there, or with `crewd cron`.",
                    passes.error().message);
      }
    }
    if (action == "update") return as_json_text(scheduler.update(tx, author, id, job_argument(arguments)), author);
    if (action == "run") return as_json_text(scheduler.run_now(tx, author, id, turn.next_hop()), author);
    if (action == "remove") {
      const auto removed = scheduler.remove(tx, author, id);
      return removed ? fmt::format("Removed \"{}\".", removed->name) : as_json_text(removed, author);
    }
    if (action != "get" && action != "runs") return fail("action is add, update, remove, list, run or runs.");
    const auto job = job_for(tx.db(), author, id);
    if (!job || action == "get") return as_json_text(job, author);
    return as_json_lines(list_runs(tx.db(), job->id, runs_shown), author, "It has not run yet.");
  }
};

}  // namespace

agent::StoreTool make_cron_tool(store::Database& db, Scheduler& scheduler, work::Audiences& audiences) {
  model::ToolSpec spec{
      "cron",
      "Wake yourself later. job: {name, schedule: {kind:at, at: ISO time} | {kind:every, everyMs} | "
      "{kind:cron, expr, tz}, payload: {message, timeoutSeconds?}, sessionTarget?: isolated|current|main, "
      "delivery?: {to} | {mode:none}, enabled?}. By default a run has no context and replies here.",
      R"({"type":"object","properties":{"action":{"type":"string","enum":["add","update","remove","list","run","runs"]},)"
      R"("job":{"type":"object","additionalProperties":true},"jobId":{"type":"string"}},"required":["action"]})"};
  return {.spec = std::move(spec),
          .second_name = "automations",
          .offered = std::bind_front(is_shown_cron, std::ref(db)),
          .act = std::bind_front(&CronActions::act, CronActions{scheduler, audiences})};
}

}  // namespace crewd::schedules
