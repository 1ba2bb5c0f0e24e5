// Cron jobs, from cron/jobs.json and from openclaw.sqlite. They keep their ids.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/importer/import.hpp"
#include "crewd/schedules/scheduler.hpp"

#include "parts.hpp"
#include "source.hpp"

namespace crewd::importer {
namespace {

/// Everything that a person or an agent sets, and nothing that a run changes.
std::string definition_of(const schedules::CronJob& job) {
  return to_text(Json::array({job.name, job.agent, schedules::schedule_text(job.schedule), job.message, job.session,
                              job.to.account, job.to.conversation, job.to.thread, job.model,
                              job.timeout.value_or(Duration()).count(), job.state == schedules::JobState::disabled}));
}

/// OpenClaw makes these for its own upkeep. Heartbeats come from the config here.
bool is_housekeeping(const Json& job) {
  const std::string& kind = text_at(member(job, "payload"), "kind");
  const std::string& declared = text_at(job, "declarationKey");
  return kind == "heartbeat" || kind == "skillCollectionReview" || declared.starts_with("memory-core:") ||
         declared.starts_with("skill-collection-review");
}

bool limits_tools(const Json& job) {
  const Json& payload = member(job, "payload");
  return member(payload, "toolsAllow").is_array() && std::ranges::count(texts_at(payload, "toolsAllow"), "*") == 0;
}

/// Only the fields that define a job, in today's spelling.
Json in_current_form(const Json& job) {
  Json written = Json::object();
  for (const char* key :
       {"name", "agentId", "enabled", "deleteAfterRun", "schedule", "sessionTarget", "payload", "delivery"}) {
    if (!member(job, key).is_null()) written[key] = member(job, key);
  }
  const Json& payload = member(job, "payload");
  if (payload.is_object()) written["payload"].erase("toolsAllow");
  if (limits_tools(job)) written["enabled"] = false;
  if (text_at(job, "sessionTarget") == "current") written["sessionTarget"] = "session:" + text_at(job, "sessionKey");
  if (!member(job, "delivery").is_object()) {
    written["delivery"] = {{"mode", flag_at(payload, "deliver", true) ? "announce" : "none"},
                           {"channel", text_at(payload, "channel")},
                           {"to", text_at(payload, "to")}};
  }
  return written;
}

/// By id. The store's copy wins, being the later.
std::map<std::string, Json> source_jobs(const config::Paths& paths, Destination& to) {
  std::map<std::string, Json> jobs;
  const auto take = [&](const std::string& id, const Json& job, const fs::path& file) {
    if (id.empty() || !job.is_object())
      return to.report(file.native(), fmt::format("the damaged job \"{}\" is skipped", id));
    if (!is_housekeeping(job)) jobs[id] = job;
  };
  const fs::path file = paths.state / "cron" / "jobs.json";
  const Json listed = read_source_json(file, to);
  for (const Json& job : listed.is_array() ? listed.get_ref<const Json::array_t&>() : array_at(listed, "jobs"))
    take(text_at(job, job.contains("id") ? "id" : "jobId"), job, file);
  SourceStore source(paths.state / "state" / "openclaw.sqlite", to);
  source.each<std::string, Json>("cron_jobs", "SELECT job_id, job_json FROM cron_jobs", {},
                                 [&](const std::string& id, const Json& job) { take(id, job, source.path()); });
  return jobs;
}

void bring_job(store::Transaction& tx, schedules::Scheduler& scheduler, Destination& to, const std::string& id,
               const Json& job, Tally& tally) {
  const Json written = in_current_form(job);
  const std::string label = fmt::format("cron job \"{}\" ({})", text_at(job, "name"), id);
  if (to.recorded(Brought::source_job, id) == to_text(written)) return void(++tally.present);
  const auto here = schedules::find_job(to.known(), id);
  if (to.recorded(Brought::job, id) != (here ? std::optional(definition_of(*here)) : std::nullopt))
    return to.report(label, "it has changed both in OpenClaw and here, and stays as it is here.");

  const auto adopted = scheduler.adopt(tx, id, written);
  if (!adopted) return to.report(label, "skipped: " + adopted.error().message);
  if (limits_tools(job)) {
    to.report(label, fmt::format("disabled, because crewd cannot limit one job's tools. `crewd cron enable {}` runs "
                                 "it with all of its agent's.",
                                 id));
  }
  to.record(tx, Brought::source_job, id, to_text(written));
  to.record(tx, Brought::job, id, definition_of(*adopted));
  ++tally.added;
}

}  // namespace

Task<Tally> import_jobs(std::shared_ptr<const config::Snapshot> config, Destination& to, workbench::Needs& needs) {
  const config::Live live(config);
  store::Writer& writer = to.writer();
  chat::History history(writer.db());
  queue::Inbox inbox(writer.db(), live, history);
  queue::Outbox outbox(writer.db());
  queue::Timers timers(system_clock(), writer);
  schedules::Scheduler scheduler(system_clock(), writer, live, inbox, outbox, timers);

  const std::map<std::string, Json> jobs = source_jobs(config->paths, to);
  for (const auto& [id, job] : jobs) {
    const std::string agent = lower(text_at(job, "agentId"));
    for (const char* key : {"message", "text"})
      needs.note_text(agent.empty() ? config->default_agent : agent, text_at(member(job, "payload"), key));
  }
  Tally tally;
  co_await to.commit([&](store::Transaction& tx) {
    tally = {};
    for (const auto& [id, job] : jobs) bring_job(tx, scheduler, to, id, job, tally);
  });
  for (const auto& [id, definition] : all_recorded(to.known(), Brought::job)) {
    if (!jobs.contains(id) && schedules::find_job(to.known(), id))
      to.report("cron job " + id,
                fmt::format("OpenClaw no longer has it. `crewd cron remove {}` removes it here.", id));
  }
  co_return tally;
}

std::vector<std::string> job_changes(store::Database& db) {
  std::map<std::string, std::string> imported = all_recorded(db, Brought::job);
  std::vector<std::string> changes;
  for (const schedules::CronJob& job : schedules::list_jobs(db, "")) {
    const auto before = imported.extract(job.id);
    const bool done = job.state == schedules::JobState::done;
    if (job.heartbeat || (before ? before.mapped() == definition_of(job) && !done : done)) continue;
    changes.push_back(fmt::format("{} \"{}\" ({}) of {}: {}, {}: {}", before ? "changed" : "added", job.name, job.id,
                                  job.agent, schedules::schedule_text(job.schedule), name(job.state),
                                  excerpt(job.message, 200)));
  }
  for (const auto& [id, definition] : imported)
    changes.push_back(fmt::format("removed {} ({})", to_text(parse_json_or_null(definition).at(0)), id));
  return changes;
}

}  // namespace crewd::importer
