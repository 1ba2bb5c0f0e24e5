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
  Json fields = Json::array({job.name, job.agent, schedules::schedule_text(job.schedule), job.message, job.session,
                             job.to.account, job.to.conversation, job.to.thread, job.model,
                             job.timeout.value_or(Duration()).count(), job.state == schedules::JobState::disabled});
  if (job.tools) fields.push_back(*job.tools);
  return to_text(fields);
}

/// OpenClaw makes these for its own upkeep. Heartbeats come from the config here.
bool is_housekeeping(const Json& job) {
  const std::string& kind = text_at(member(job, "payload"), "kind");
  const std::string& declared = text_at(job, "declarationKey");
  return kind == "heartbeat" || kind == "skillCollectionReview" || declared.starts_with("memory-core:") ||
         declared.starts_with("skill-collection-review");
}

/// Only the fields that define a job, in today's spelling.
Json in_current_form(const Json& job) {
  Json written = Json::object();
  for (const char* key :
       {"name", "agentId", "enabled", "deleteAfterRun", "schedule", "sessionTarget", "payload", "delivery"}) {
    if (!member(job, key).is_null()) written[key] = member(job, key);
  }
  const Json& payload = member(job, "payload");
  if (config::has_id(texts_at(payload, "toolsAllow"), "*")) written["payload"].erase("toolsAllow");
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

/// A scheduler that only plans, and the jobs to give it.
class JobImport {
 public:
  JobImport(std::shared_ptr<const config::Snapshot> config, Destination& to, Pass pass)
      : to_(to),
        pass_(pass),
        live_(config),
        paired_(source_pairings(*config, to)),
        jobs_(source_jobs(config->paths, to)) {}

  [[nodiscard]] const std::map<std::string, Json>& jobs() const { return jobs_; }

  Tally bring_all(store::Transaction& tx) {
    Tally tally;
    for (const auto& [id, job] : jobs_) {
      const bool is_present = to_.recorded(Brought::source_job, id) == to_text(in_current_form(job));
      if (is_present) {
        ++tally.present;
        // OpenClaw has run the slots that have passed since the job came. One with no slot left is still owed.
        if (pass_ == Pass::last && is_untouched(id)) (void)adopt(tx, id);
      } else if (const Result<> brought = bring(tx, id)) {
        ++tally.added;
      } else {
        to_.report(fmt::format("cron job \"{}\" ({})", text_at(job, "name"), id), brought.error().message);
      }
    }
    for (const auto& [id, definition] : all_recorded(to_.known(), Brought::job)) {
      if (!jobs_.contains(id) && schedules::find_job(to_.known(), id) && !withdraw(tx, id))
        to_.report("cron job " + id,
                   fmt::format("OpenClaw no longer has it. `crewd cron remove {}` removes it here.", id));
    }
    return tally;
  }

  Result<schedules::CronJob> adopt(store::Transaction& tx, const std::string& id) {
    return scheduler_.adopt(tx, id, in_current_form(jobs_.at(id)), paired_);
  }

 private:
  [[nodiscard]] bool is_untouched(const std::string& id) const {
    const auto here = schedules::find_job(to_.known(), id);
    return to_.recorded(Brought::job, id) == (here ? std::optional(definition_of(*here)) : std::nullopt);
  }

  Result<> bring(store::Transaction& tx, const std::string& id) {
    if (!is_untouched(id)) return fail("it has changed both in OpenClaw and here, and stays as it is here.");
    const auto adopted = adopt(tx, id);
    if (!adopted) {
      if (!flag_at(jobs_.at(id), "enabled", true)) withdraw(tx, id);
      return fail("skipped: {}", adopted.error().message);
    }
    to_.record(tx, Brought::source_job, id, to_text(in_current_form(jobs_.at(id))));
    to_.record(tx, Brought::job, id, definition_of(*adopted));
    return {};
  }

  /// A reminder that OpenClaw has given since the first pass must not be given again.
  bool withdraw(store::Transaction& tx, const std::string& id) {
    return pass_ == Pass::last && is_untouched(id) && scheduler_.remove(tx, {}, id).has_value();
  }

  Destination& to_;
  Pass pass_;
  config::Live live_;
  schedules::Paired paired_;
  std::map<std::string, Json> jobs_;
  chat::History history_{to_.writer().db()};
  queue::Inbox inbox_{to_.writer().db(), live_, history_};
  queue::Outbox outbox_{to_.writer().db()};
  queue::Timers timers_{system_clock(), to_.writer()};
  schedules::Scheduler scheduler_{system_clock(), to_.writer(), live_, inbox_, outbox_, timers_};
};

}  // namespace

Task<Tally> import_jobs(std::shared_ptr<const config::Snapshot> config, Destination& to, workbench::Needs& needs,
                        Pass pass) {
  JobImport import(config, to, pass);
  for (const auto& [id, job] : import.jobs()) {
    const std::string agent = lower(text_at(job, "agentId"));
    for (const char* key : {"message", "text"})
      needs.note_text(agent.empty() ? config->default_agent : agent, text_at(member(job, "payload"), key));
  }
  Tally tally;
  co_await to.commit([&](store::Transaction& tx) { tally = import.bring_all(tx); });
  co_return tally;
}

Task<std::vector<schedules::CronJob>> jobs_to_come(std::shared_ptr<const config::Snapshot> config,
                                                   store::Database& known, std::span<const store::Schema> schemas) {
  const auto scratch = store::Database::open(":memory:", schemas);
  Destination to(known, *scratch.value());
  to.silent = true;
  JobImport import(std::move(config), to, Pass::first);
  std::vector<schedules::CronJob> coming;
  co_await to.commit([&](store::Transaction& tx) {
    coming.clear();
    for (const auto& [id, job] : import.jobs()) {
      if (to.recorded(Brought::source_job, id) || !flag_at(job, "enabled", true)) continue;
      const auto adopted = import.adopt(tx, id);
      coming.push_back(adopted ? *adopted
                               : schedules::CronJob{.id = id,
                                                    .name = text_at(job, "name"),
                                                    .state = schedules::JobState::disabled,
                                                    .note = adopted.error().message});
    }
  });
  co_return coming;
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
