#include "crewd/schedules/scheduler.hpp"

#include <algorithm>

#include "crewd/agent/places.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/intake/zones.hpp"
#include "crewd/phrases/upkeep.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/queue/renames.hpp"
#include "crewd/routing/context.hpp"
#include "crewd/routing/session_key.hpp"

#include "heartbeat.hpp"
#include "job_json.hpp"
#include "job_records.hpp"
#include "lapses.hpp"

namespace crewd::schedules {
namespace {

constexpr const char* slot_timer = "cron.slot";
constexpr std::int64_t most_jobs = 1000;
constexpr int most_missed_listed = 100;
constexpr int refusals_to_pause = 3;
/// Timers may be held for five minutes while missed messages are read.
constexpr Duration longest_delay = 6min;

std::string heartbeat_id(std::string_view agent) { return fmt::format("heartbeat:{}", agent); }

Result<> check_room_for_job(store::Database& db) {
  if (count_jobs(db) < most_jobs) return {};
  return fail("There are {} jobs, which is the limit. Remove one.", most_jobs);
}

JobRun run_for(const CronJob& job, Time slot) {
  return {.key = fmt::format("cron:{}:{}", job.id, slot.time_since_epoch().count()), .job = job.id, .slot = slot};
}

bool timer_gets_history(const config::ContextRouter& router, store::Database& db, const queue::Wake& wake) {
  const chat::Conversation where = intake::known_conversation(db, wake.reply_to.conversation);
  return routing::context_mode(router, wake.agent, where, routing::Occasion::timer) == config::ContextMode::always;
}

JobRun pass_over(store::Transaction& tx, JobRun run, RunStatus status, std::string why) {
  run.status = status;
  run.note = std::move(why);
  run.finished_at = tx.now();
  write_run(tx, run);
  return run;
}

/// The slots from `first` up to, but not including, `latest`.
void record_missed(store::Transaction& tx, const CronJob& job, Time first, Time latest) {
  Time slot = first;
  for (int count = 1; slot < latest; ++count) {
    const bool last = count == most_missed_listed;
    pass_over(tx, run_for(job, slot), RunStatus::missed,
              last ? fmt::format("It was missed, as was every slot before {}.", iso_time(latest))
                   : "A later slot had come by the time the gateway could run it.");
    slot = last ? latest : next_occurrence(job.schedule, slot).value_or(latest);
  }
}

RunStatus status_of(queue::Ending ending) {
  switch (ending) {
    case queue::Ending::answered:
    case queue::Ending::silent:
      return RunStatus::ok;
    case queue::Ending::waiting:
      return RunStatus::waiting;
    case queue::Ending::stopped:
      return RunStatus::stopped;
    case queue::Ending::timed_out:
      return RunStatus::timed_out;
    default:
      return RunStatus::failed;
  }
}

/// The job as it should be planned, if a clock that was fast has put its next slot too far off.
std::optional<CronJob> corrected(CronJob job, Time now) {
  if (job.state != JobState::active || job.updated_at <= now) return std::nullopt;
  Schedule& schedule = job.schedule;
  // An interval that counts from the moment when the job was made.
  if (schedule.kind == Schedule::Kind::every && schedule.at > now && schedule.at <= job.updated_at) {
    schedule.at -= ((schedule.at - now) / schedule.every + 1) * schedule.every;
  }
  return next_occurrence(schedule, now) < job.next_at ? std::optional(std::move(job)) : std::nullopt;
}

/// Where the stored jobs differ from the config, or from the clock.
struct Drift {
  std::vector<CronJob> to_plan;  ///< As they should be: missing, with another interval, or planned too far off.
  std::vector<std::string> to_remove;
  std::vector<CronJob> lapsed;
};

Drift drift_of(store::Database& db, const config::Snapshot& config, Time now) {
  const config::Schedules& schedules = *config.schedules;
  Drift drift;
  for (const config::Heartbeat& beat : schedules.heartbeats) {
    const std::string id = heartbeat_id(beat.agent);
    CronJob job =
        find_job(db, id).value_or(CronJob{.id = id, .name = "Heartbeat", .agent = beat.agent, .heartbeat = true});
    if (job.schedule.every == beat.every) continue;
    job.schedule = {.kind = Schedule::Kind::every, .at = now, .every = beat.every};
    drift.to_plan.push_back(std::move(job));
  }
  for (const CronJob& job : list_jobs(db, "")) {
    const auto& beats = schedules.heartbeats;
    if (job.heartbeat && std::ranges::find(beats, job.agent, &config::Heartbeat::agent) == beats.end()) {
      drift.to_remove.push_back(job.id);
    }
    if (lapse_of(db, config, job)) {
      drift.lapsed.push_back(job);
    } else if (auto due = corrected(job, now); due && std::ranges::count(drift.to_plan, job.id, &CronJob::id) == 0) {
      drift.to_plan.push_back(std::move(*due));
    }
  }
  return drift;
}

}  // namespace

Result<CronJob> job_for(store::Database& db, const JobAuthor& author, std::string_view id) {
  auto job = find_job(db, trim(id));
  if (job && (author.agent.empty() || author.agent == job->agent)) return std::move(*job);
  // A name may be private to its conversation, so an agent goes by ids.
  if (!author.agent.empty()) return fail(R"(There is no job "{}". Its id is in the list of jobs.)", id);
  constexpr std::size_t shortest_id = 4;
  std::vector<CronJob> jobs = list_jobs(db, "");
  std::vector<std::string> names;
  for (const CronJob& each : jobs) names.push_back(each.name);
  const bool is_name = contains_ignoring_case(names, trim(id));
  std::erase_if(jobs, [&](const CronJob& each) {
    return is_name ? !equal_ignoring_case(each.name, trim(id)) : id.size() < shortest_id || !each.id.starts_with(id);
  });
  if (jobs.size() == 1) return std::move(jobs.front());
  if (jobs.empty()) return fail(R"(There is no job "{}".{} `crewd cron` lists them.)", id, did_you_mean(id, names));
  std::vector<std::string> ids;
  for (const CronJob& each : jobs) ids.push_back(fmt::format("{} ({})", each.id, each.agent));
  return fail(R"(Several jobs match "{}". Give one's id: {}.)", id, excerpt(join(ids, ", "), 500));
}

std::optional<Time> next_heartbeat(store::Database& db, std::string_view agent) {
  const auto job = find_job(db, heartbeat_id(agent));
  return job && job->state == JobState::active ? job->next_at : std::nullopt;
}

Scheduler::Scheduler(Clock& clock, store::Writer& writer, const config::Live& config, queue::Inbox& inbox,
                     queue::Outbox& outbox, queue::Timers& timers, agent::LinkCheck links, work::Audiences* audiences)
    : clock_(clock),
      writer_(writer),
      config_(config),
      inbox_(inbox),
      outbox_(outbox),
      timers_(timers),
      links_(std::move(links)),
      audiences_(audiences),
      started_at_(clock.now()) {
  timers.on(slot_timer, [this](store::Transaction& tx, const queue::Timer& timer) { fire(tx, timer); });
  outbox.on_settled([this](store::Transaction& tx, const queue::OutboxRow& row) { settled(tx, row); });
}

void Scheduler::settled(store::Transaction& tx, const queue::OutboxRow& post) {
  const bool delivered = post.delivery == queue::Delivery::delivered;
  const std::string id = settle_run(tx, post.key, delivered ? RunDelivery::delivered : RunDelivery::failed, post.error);
  auto job = delivered ? std::nullopt : find_job(tx.db(), id);
  if (!job || job->state != JobState::active) return;
  pause(tx, *job, std::nullopt, phrases::job_cannot_post(post.to.conversation, post.error));
}

Task<> Scheduler::follow_config() {
  const Drift seen = drift_of(writer_.db(), *config_.get(), clock_.now());
  if (seen.to_plan.empty() && seen.to_remove.empty() && seen.lapsed.empty()) co_return;
  co_await writer_.commit([&](store::Transaction& tx) {
    Drift drift = drift_of(tx.db(), *config_.get(), tx.now());
    for (CronJob& job : drift.lapsed) pause_if_lapsed(tx, job);
    for (CronJob& job : drift.to_plan) {
      reopen_slots_ahead(tx, job.id);
      plan(tx, job, tx.now());
    }
    for (const std::string& id : drift.to_remove) {
      timers_.cancel(tx, slot_timer, id);
      delete_job(tx, id);
    }
  });
}

void Scheduler::plan(store::Transaction& tx, CronJob& job, Time after) {
  job.next_at = job.state == JobState::active ? next_occurrence(job.schedule, after) : std::nullopt;
  if (job.next_at) {
    timers_.set(tx, {.kind = slot_timer, .key = job.id, .due = *job.next_at});
  } else {
    timers_.cancel(tx, slot_timer, job.id);
    if (job.state == JobState::active) job.state = JobState::done;
  }
  job.updated_at = tx.now();
  write_job(tx, job);
}

JobAuthor Scheduler::owner() const { return {.zone = intake::zone_of(writer_.db(), *config_.get())}; }

Result<CronJob> Scheduler::add(store::Transaction& tx, const JobAuthor& author, const Json& written) {
  return add_as(tx, author, random_id(10), written);
}

Result<CronJob> Scheduler::adopt(store::Transaction& tx, std::string_view id, const Json& written,
                                 const Paired& paired) {
  return add_as(tx, {.paired = &paired}, id, written);
}

Result<CronJob> Scheduler::add_as(store::Transaction& tx, const JobAuthor& author, std::string_view id,
                                  const Json& written) {
  const auto config = config_.get();
  if (!config->schedules->enabled) return fail("Scheduling is turned off: cron.enabled is false in openclaw.json.");
  CREWD_TRY(check_room_for_job(tx.db()));
  auto job = read_job({}, written, author, *config, tx.now());
  if (!job) return job;
  job->id = id;
  work::share(tx, work_of(tx, *job), author.work);
  plan(tx, *job, tx.now());
  return job;
}

Result<CronJob> Scheduler::update(store::Transaction& tx, const JobAuthor& author, std::string_view id,
                                  const Json& written) {
  const auto before = job_for(tx.db(), author, id);
  auto job = before ? read_job(*before, written, author, *config_.get(), tx.now()) : before;
  if (!job) return job;
  if (before->state == JobState::done && job->state != JobState::done) {
    CREWD_TRY(check_room_for_job(tx.db()));
  }
  if (job->message != before->message || job->name != before->name) work::share(tx, work_of(tx, *job), author.work);
  if (before->state != JobState::active && job->state == JobState::active) {
    // Whoever resumes a former owner's job answers for it from now on.
    if (has_lost_its_owners(tx.db(), *config_.get(), *job) || has_lost_admins(tx, *job)) {
      work::share(tx, work_of(tx, *job), author.work);
      job->taken_over = author.work == 0;
    }
    if (const auto lapse = lapse_of(tx.db(), *config_.get(), *job))
      return fail("It cannot run, because {}", lapse->why);
  }
  // A slot that is due and has not fired yet must outlive a change to something else.
  const bool same_slot = before->next_at && job->schedule == before->schedule;
  plan(tx, *job, same_slot ? *before->next_at - 1ms : tx.now());
  return job;
}

Result<CronJob> Scheduler::remove(store::Transaction& tx, const JobAuthor& author, std::string_view id) {
  auto job = job_for(tx.db(), author, id);
  if (!job) return job;
  if (job->heartbeat) return fail(R"(A heartbeat is set in openclaw.json. Disable it, or set `every: "0m"` there.)");
  timers_.cancel(tx, slot_timer, job->id);
  delete_job(tx, job->id);
  return job;
}

Result<JobRun> Scheduler::run_now(store::Transaction& tx, const JobAuthor& author, std::string_view id, int hops) {
  CREWD_TRY(const auto& job, job_for(tx.db(), author, id));
  JobRun run = run_for(job, tx.now());
  run.key += ":" + random_id(6);
  return start(tx, job, std::move(run), hops);
}

void Scheduler::fire(store::Transaction& tx, const queue::Timer& timer) {
  auto job = find_job(tx.db(), timer.key);
  if (!job || pause_if_lapsed(tx, *job)) return;
  // An account may be missing only until it connects under a new name, so one post is left to find that out.
  const auto config = config_.get();
  const std::string account = queue::current_name(tx.db(), *config, job->to.account);
  if (!account.empty() && config->find_account(account) == nullptr && outbox_.owes(job->to)) {
    return pause(tx, *job, std::nullopt, phrases::job_account_gone(account));
  }
  const Time slot = latest_occurrence(job->schedule, timer.due, tx.now()).value_or(timer.due);
  record_missed(tx, *job, timer.due, slot);
  const bool late = slot < started_at_ || tx.now() - slot > longest_delay;
  if (find_run(tx.db(), run_for(*job, slot).key)) {
    log::warn("[cron] the clock has been set back: the slot {} of {} has had its run", iso_time(slot), job->id);
  } else if (slot <= outbox_.lost_until()) {
    pass_over(tx, run_for(*job, slot), RunStatus::skipped,
              "The gateway was running at that time, but the database that was restored has no record of the run.");
  } else if (late && config->schedules->skip_missed) {
    pass_over(tx, run_for(*job, slot), RunStatus::missed,
              "The gateway was not running, and cron.skipMissedJobs is set.");
  } else {
    start(tx, *job, run_for(*job, slot), 0);
  }
  plan(tx, *job, tx.now());
}

Result<queue::Wake> Scheduler::wake_for(const CronJob& job, Time now) const {
  const auto config = config_.get();
  if (!config->schedules->enabled) return fail("cron.enabled is false.");
  if (has_unfinished_run(writer_.db(), job.id)) return fail("The run before it had not finished.");
  if (job.heartbeat) return heartbeat_wake(*config, writer_.db(), links_, job.agent, now);
  return queue::Wake{
      .agent = job.agent,
      .session = job.session.empty()
                     ? routing::SessionKey::for_use(job.agent, routing::SessionKey::Use::cron, job.id).text()
                     : job.session,
      .reply_to = job.to,
      .text = fmt::format(
          "Scheduled job \"{}\" ({}). {}\n\n{}", job.name, job.id,
          job.to.conversation.empty() ? "Your reply is not posted." : "Your reply is posted; NO_REPLY posts nothing.",
          job.message),
      .model = job.model,
      .timeout = job.timeout};
}

JobRun Scheduler::start(store::Transaction& tx, const CronJob& job, JobRun run, int hops) {
  trim_runs(tx, job.id);
  auto wake = wake_for(job, tx.now());
  if (!wake) return pass_over(tx, std::move(run), RunStatus::skipped, wake.error().message);
  wake->key = run.key;
  wake->kind = job.heartbeat ? queue::WakeKind::heartbeat : queue::WakeKind::cron;
  wake->hops = hops;
  // A job that names a session was made to carry on from it.
  wake->fresh = (job.heartbeat || job.session.empty()) && !timer_gets_history(*config_.get()->context, tx.db(), *wake);
  if (const auto admitted = inbox_.admits(*wake); !admitted) {
    return pass_over(tx, std::move(run), RunStatus::failed, admitted.error().message);
  }
  wake->work = work_of(tx, job);
  const auto added = inbox_.add(tx, *wake);
  if (!added) return pass_over(tx, std::move(run), RunStatus::failed, added.error().message);
  if (!*added) return pass_over(tx, std::move(run), RunStatus::skipped, "This slot has had its run.");
  write_run(tx, run);
  return run;
}

agent::Outcome Scheduler::review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome outcome) {
  queue::Outgoing& reply = outcome.reply;
  if (!is_job(turn.first()) || !reply.notice || reply.text.empty()) return outcome;

  // Nobody asked, so the notice has to say what it is about.
  const auto run = find_run(tx.db(), turn.first().key);
  const bool timed_out = outcome.ending == queue::Ending::timed_out;
  const auto limit = turn.first().timeout ? turn.first().timeout : turn.config->turns.timeout;
  if (timed_out && limit) outcome.text = phrases::job_timed_out(describe(*limit));
  reply.text = phrases::job_unfinished(run ? run->job : "", outcome.text);
  return outcome;
}

void Scheduler::finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) {
  if (!is_job(turn.first())) return;
  auto run = find_run(tx.db(), turn.first().key);
  if (!run) return;
  const agent::Totals spent = agent::session_totals(tx.db(), turn.session.id, turn.first().added_at);
  run->status = status_of(outcome.ending);
  run->note = run->status == RunStatus::ok ? "" : outcome.text;
  run->delivery = turn.reply_to().conversation.empty() ? RunDelivery::none
                  : outcome.reply.text.empty()         ? RunDelivery::silent
                                                       : RunDelivery::pending;
  run->finished_at = tx.now();
  run->tokens = spent.usage.prompt() + spent.usage.output;
  run->cost = spent.cost;
  write_run(tx, *run, outcome.reply.key);

  auto job = find_job(tx.db(), run->job);
  if (!job) return;
  if (job->state == JobState::done && job->delete_after_run && run->status == RunStatus::ok) {
    return delete_job(tx, job->id);
  }
  job->tokens += run->tokens;
  if (run->cost) job->cost = job->cost.value_or(0) + *run->cost;
  job->refusals = outcome.needs_repair ? job->refusals + 1 : 0;
  if (job->state == JobState::active && job->refusals >= refusals_to_pause) {
    return pause(tx, *job, turn.reply_to(), phrases::job_keeps_failing(job->refusals, outcome.text));
  }
  // No refused post will show this of a job that keeps silent.
  if (job->state == JobState::active && run->delivery == RunDelivery::silent && audiences_ != nullptr &&
      audiences_->is_gone(tx, turn.reply_to())) {
    return pause(tx, *job, std::nullopt, phrases::job_channel_gone(turn.reply_to().conversation));
  }
  write_job(tx, *job);
}

void Scheduler::pause(store::Transaction& tx, CronJob& job, std::optional<chat::Address> thread, std::string_view why) {
  job.state = JobState::paused;
  job.note = phrases::then_enable(why, job.id);
  plan(tx, job, tx.now());
  tx.after_commit([text = phrases::job_notice(chat::Language::english, job.name, job.agent, job.note)] {
    log::warn("[cron] {}", text);
  });
  const auto config = config_.get();
  auto to = thread ? std::move(thread) : queue::owners_dm(tx.db(), *config);
  bool is_private = false;
  if (to && to->conversation.empty()) {
    to = agent::channel_of(*config, job.agent, {});
    is_private = to && audiences_ != nullptr && !audiences_->may_show(tx, work_of(tx, job), *to);
  }
  if (!to) return;
  const chat::Language in = chat::language_for(tx.db(), *to, job.name);
  const std::string text = phrases::job_notice(in, is_private ? phrases::private_job(in) : job.name, job.agent,
                                               phrases::retell(in, job.note));
  outbox_.add(tx, {.key = "paused:" + random_id(), .to = *to, .text = text, .agent = job.agent, .notice = true});
}

bool Scheduler::has_lost_admins(store::Transaction& tx, const CronJob& job) {
  return audiences_ != nullptr && has_lost_its_admins(tx, *config_.get(), *audiences_, job);
}

bool Scheduler::pause_if_lapsed(store::Transaction& tx, CronJob& job) {
  auto lapse = lapse_of(tx.db(), *config_.get(), job);
  if (!lapse && has_lost_admins(tx, job)) lapse = Lapse{no_longer_an_owner};
  if (lapse)
    pause(tx, job, lapse->can_post ? std::optional(job.to) : std::nullopt, phrases::paused_because() + lapse->why);
  return lapse.has_value();
}

}  // namespace crewd::schedules
