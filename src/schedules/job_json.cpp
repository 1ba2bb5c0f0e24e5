#include "job_json.hpp"

#include <nlohmann/json.hpp>

#include "crewd/agent/places.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/zones.hpp"
#include "crewd/config/schedules.hpp"
#include "crewd/config/tool_names.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/schedules/destination.hpp"

namespace crewd::schedules {
namespace {

constexpr std::size_t max_job_message_bytes = std::size_t{64} << 10;
constexpr std::size_t max_job_name_bytes = 80;
constexpr std::int64_t longest_job_seconds = 365 * 86'400;

bool is_given(const Json& object, std::string_view key) { return !member(object, key).is_null(); }

/// A time, or how long from now.
Result<Time> read_moment(const Json& schedule, const std::string& zone, Time now) {
  if (is_given(schedule, "atMs")) return Time(Duration(integer_at(schedule, "atMs")));
  const std::string_view text = trim(text_at(schedule, "at"));
  const auto wait = to_integer(text) ? std::nullopt : config::read_duration(text.substr(text.starts_with('+') ? 1 : 0));
  return wait ? now + *wait : read_time(text, zone);
}

Result<Schedule> read_schedule(const Json& written, Schedule schedule, const std::string& usual_zone, Time now) {
  const bool once = is_given(written, "at") || is_given(written, "atMs");
  const bool interval = is_given(written, "everyMs");
  const bool expression = is_given(written, "expr");
  // Models fill in fields that they do not mean, so a stated kind decides.
  std::string kind = lower(text_at(written, "kind"));
  if (kind.empty() && once + interval + expression > 1) return fail("Give one of at, every and a cron expression.");
  if (kind.empty()) kind = once ? "at" : interval ? "every" : "cron";
  if (is_given(written, "tz")) schedule.zone = trim(text_at(written, "tz"));
  if (schedule.zone.empty()) schedule.zone = usual_zone;

  if (kind == "at") {
    CREWD_TRY(const auto& at, read_moment(written, schedule.zone, now));
    return Schedule{.at = at, .zone = schedule.zone};
  }
  if (kind == "every") {
    const Time anchor(Duration(integer_at(written, "anchorMs", now.time_since_epoch().count())));
    return Schedule{.kind = Schedule::Kind::every, .at = anchor, .every = Duration(integer_at(written, "everyMs"))};
  }
  if (expression) schedule.expression = trim(text_at(written, "expr"));
  if (kind != "cron" || schedule.expression.empty()) {
    return fail(R"(A schedule is {{kind:"at", at}}, {{kind:"every", everyMs}} or {{kind:"cron", expr, tz}}.)");
  }
  return Schedule{.kind = Schedule::Kind::cron, .expression = schedule.expression, .zone = schedule.zone};
}

Result<> read_job_agent(CronJob& job, const Json& written, const JobAuthor& author, const config::Snapshot& config) {
  const std::string asked = lower(trim(text_at(written, "agentId")));
  if (job.agent.empty())
    job.agent = !author.agent.empty() ? author.agent : !asked.empty() ? asked : config.default_agent;
  if (!asked.empty() && asked != job.agent) return fail("The job belongs to {}, and cannot wake {}.", job.agent, asked);
  if (job.agent.empty()) return fail("Name the agent to wake. `crewd agents list` shows them.");
  if (config.find_agent(job.agent) == nullptr) return fail(R"(There is no agent "{}".)", job.agent);
  return {};
}

Result<> read_job_payload(CronJob& job, const Json& payload, const config::Snapshot& config) {
  if (const auto& kind = text_at(payload, "kind"); !kind.empty() && kind != "agentTurn" && kind != "systemEvent") {
    return fail(R"(A payload of kind "{}" is not supported. Use {{kind:"agentTurn", message}}.)", kind);
  }
  for (const char* key : {"text", "message"}) {
    if (const auto text = trim(text_at(payload, key)); !text.empty()) job.message = mask_secrets(std::string(text));
  }
  if (job.message.empty()) return fail("The job needs a message: what to tell the agent when it wakes.");
  if (job.message.size() > max_job_message_bytes) return fail("The message is over 64 KB. Point to a file instead.");
  if (is_given(payload, "timeoutSeconds")) {
    const std::int64_t seconds = integer_at(payload, "timeoutSeconds", -1);
    if (seconds < 0 || seconds > longest_job_seconds) return fail("The timeout is in seconds, up to a year.");
    job.timeout = seconds == 0 ? std::nullopt : std::optional<Duration>(seconds * 1s);
  }
  if (is_given(payload, "model")) job.model = trim(text_at(payload, "model"));
  if (job.model.empty()) return {};
  const auto model = config.find_model(*config.find_agent(job.agent), job.model);
  return model ? Result<>() : std::unexpected(model.error());
}

Result<> read_job_tools(CronJob& job, const Json& payload, const JobAuthor& author) {
  if (!is_given(payload, "toolsAllow")) return {};
  if (!member(payload, "toolsAllow").is_array()) return fail("payload.toolsAllow is a list of tools' names.");
  if (job.tools && !author.agent.empty()) return fail("Only an owner changes a job's tools, with `crewd cron edit`.");
  std::vector<std::string> names = config::tool_names(texts_at(payload, "toolsAllow"));
  // A list that OpenClaw wrote cannot name the tools by which work is handed on and closed here.
  if (config::has_id(names, "sessions_send")) names.insert(names.end(), {"delegate", "task"});
  if (config::has_id(names, "write")) names.emplace_back("apply_patch");
  job.tools = config::has_id(names, "*") ? std::nullopt : std::optional(join(names, " "));
  if (job.tools.value_or("").size() > max_job_message_bytes) return fail("The list of tools is over 64 KB.");
  return {};
}

Result<std::string> read_job_session(std::string_view target, const CronJob& job, const JobAuthor& author) {
  if (target == "isolated") return "";
  if (target == "current") return author.session;
  if (target == "main") return routing::SessionKey::of_own(job.agent, target);
  if (target.starts_with("session:"))
    return routing::SessionKey::of_own(job.agent, target.substr(target.find(':') + 1));
  return fail(R"(The session is "isolated", "main", "current" or "session:<name>", not "{}".)", target);
}

Result<chat::Address> read_job_delivery(const Json& delivery, const CronJob& job, const JobAuthor& author,
                                        const config::Snapshot& config) {
  const std::string& mode = text_at(delivery, "mode");
  if (mode == "none") return chat::Address{};
  if (mode == "webhook") {
    return fail(R"(Delivery to a webhook is not supported. Use "announce", or "none" and have the agent call it.)");
  }
  if (!mode.empty() && mode != "announce") return fail(R"(Delivery is "announce" or "none", not "{}".)", mode);
  const std::string& platform = text_at(delivery, "channel");
  if (!platform.empty() && platform != "last" && config::find_platform(platform) == nullptr) {
    return fail(R"(A job cannot post to "{}". Leave delivery.channel out, and name a channel in delivery.to.)",
                platform);
  }

  const std::string& to = text_at(delivery, "to");
  chat::Address place = job.to.conversation.empty() || !to.empty() ? author.thread : job.to;
  if (!to.empty() &&
      (place.conversation.empty() || config::platform_of(place.account).target(to).id != place.conversation)) {
    CREWD_TRY(const auto& named, destination_of(config, job.agent, to, config::find_platform(platform),
                                                text_at(delivery, "accountId"), author.paired));
    place = named;
  }
  if (place.conversation.empty()) place = agent::channel_of(config, job.agent, {}).value_or(place);
  if (!to.empty() || is_given(delivery, "threadId")) place.thread = text_at(delivery, "threadId");
  return place;
}

Result<> read_job_timing(CronJob& job, const Json& written, const JobAuthor& author, Time now) {
  const bool rescheduled = job.id.empty() || is_given(written, "schedule");
  if (rescheduled) {
    CREWD_TRY(auto&& schedule, read_schedule(member(written, "schedule"), job.schedule, author.zone, now));
    job.schedule = std::move(schedule);
    if (job.state == JobState::done) job.state = JobState::active;
  }
  const bool enabling = flag_at(written, "enabled");
  if (is_given(written, "enabled")) job.state = enabling ? JobState::active : JobState::disabled;
  if (enabling) {
    job.refusals = 0;
    job.note.clear();
  }
  return rescheduled || enabling ? check(job.schedule, now) : Result<>();
}

std::string time_for(const JobAuthor* reader, Time time) {
  return reader != nullptr ? time_in(reader->zone, time) : iso_time(time);
}

}  // namespace

Result<CronJob> read_job(CronJob job, const Json& written, const JobAuthor& author, const config::Snapshot& config,
                         Time now) {
  if (!written.is_object()) return fail("The job must be an object.");
  if (job.heartbeat && written.size() > (is_given(written, "enabled") ? 1U : 0U)) {
    return fail("A heartbeat is set in openclaw.json. Here it can only be enabled or disabled.");
  }
  CREWD_TRY(read_job_timing(job, written, author, now));
  if (job.heartbeat) return job;
  CREWD_TRY(read_job_agent(job, written, author, config));
  CREWD_TRY(read_job_payload(job, member(written, "payload"), config));
  CREWD_TRY(read_job_tools(job, member(written, "payload"), author));

  if (const auto& target = text_at(written, "sessionTarget"); !target.empty()) {
    CREWD_TRY(auto&& session, read_job_session(target, job, author));
    job.session = std::move(session);
  }
  if (job.id.empty() || is_given(written, "delivery")) {
    CREWD_TRY(auto&& place, read_job_delivery(member(written, "delivery"), job, author, config));
    job.to = std::move(place);
  }
  if (is_given(written, "name")) job.name = excerpt(mask_secrets(text_at(written, "name")), max_job_name_bytes);
  if (job.name.empty()) job.name = excerpt(job.message, max_job_name_bytes / 2);
  job.delete_after_run = flag_at(written, "deleteAfterRun", job.delete_after_run);
  return job;
}

Json write_json(const CronJob& job, const JobAuthor* reader) {
  const bool once = job.schedule.kind == Schedule::Kind::at;
  Json json{{"id", job.id},
            {"name", job.name},
            {"schedule", once ? "at " + time_for(reader, job.schedule.at) : schedule_text(job.schedule)},
            {"state", name(job.state)},
            {"message", excerpt(job.message, 300)}};
  if (!job.heartbeat) json["postsTo"] = job.to.conversation.empty() ? "nowhere" : job.to.conversation;
  if (job.tools) json["tools"] = excerpt(*job.tools, 300);
  if (job.next_at) json["nextRun"] = iso_time(*job.next_at);
  if (job.next_at && reader != nullptr) json["localTime"] = time_for(reader, *job.next_at);
  if (!job.note.empty()) json["note"] = job.note;
  return json;
}

Json write_json(const JobRun& run, const JobAuthor* reader) {
  Json json{{"slot", time_for(reader, run.slot)}, {"status", name(run.status)}, {"delivery", name(run.delivery)}};
  if (!run.note.empty()) json["note"] = run.note;
  if (!run.delivery_error.empty()) json["deliveryError"] = run.delivery_error;
  return json;
}

}  // namespace crewd::schedules
