#include "jobs.hpp"

#include <algorithm>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/approvals.hpp"

namespace crewd::workbench {
namespace {

constexpr std::ptrdiff_t most_running_jobs = 64;
constexpr std::ptrdiff_t most_running_jobs_in_session = 8;
constexpr Duration ended_job_kept_for = 30min;

bool is_running(const std::shared_ptr<CommandJob>& job) { return !job->code; }

Task<> collect_output(CommandJob& job) {
  for (std::string more; !(more = co_await job.channel->read()).empty();) {
    if (job.output.size() + more.size() > CommandJobs::largest_output) {
      co_return job.kill(
          fmt::format("it printed over {} MB; send its output to a file", CommandJobs::largest_output >> 20));
    }
    // Beside the folder that commands can read, not in it.
    if (const Result<> kept = job.output.append(more, job.output_folder.parent_path()); !kept)
      co_return job.kill("its output could not be kept: " + kept.error().message);
  }
}

/// Waiting for an owner does not count.
Task<> run_out_of_time(CommandJob& job, Clock& clock) {
  const Duration limit = job.timeout.value_or(24h * 365);
  do {
    co_await clock.sleep(limit);
  } while (job.asked || std::exchange(job.was_held, false));
  job.kill("it ran out of time after " + describe(limit));
}

Task<> until_job_pauses(CommandJob& job) {
  while (!job.code && !job.held) co_await job.changed.wait();
}

Task<> until_unlisted(CommandJob& job) {
  while (job.in_background) co_await job.changed.wait();
}

}  // namespace

void CommandJob::kill(std::string because) {
  if (code || !killed_because.empty()) return;
  killed_because = std::move(because);
  channel->close();
}

void CommandJob::release() {
  // A release is several requests: its tag, its page and each of its files.
  if (held && held->effects.contains(makes_release)) allowed.insert(makes_release);
  held.reset();
  asked = false;
  was_held = true;
  changed.notify();
}

Result<> CommandJobs::has_room(std::string_view session) const {
  const auto running_here = [&](const auto& one) { return is_running(one) && one->session == session; };
  if (std::ranges::count_if(jobs_, running_here) >= most_running_jobs_in_session) {
    return fail(
        "{} commands are running in this session, which is the limit. Wait for one, or kill one with `process`.",
        most_running_jobs_in_session);
  }
  if (std::ranges::count_if(jobs_, is_running) >= most_running_jobs)
    return fail("{} commands are running in the gateway, which is the limit. Try again later.", most_running_jobs);
  return {};
}

void CommandJobs::start(const std::shared_ptr<CommandJob>& job, ReadyCommand ready) {
  ready.request.input = job->takes_input;
  ready.request.terminal = job->terminal;
  job->bench = std::move(ready.bench);
  job->bench->proxy.confirm = std::bind_front(&CommandJobs::hold, this, job->bench.get());
  job->channel = job->bench->run(std::move(ready.request));
  if (!job->takes_input) job->channel->end();
  // Ended jobs make room for new ones, oldest first.
  const auto ended = std::ranges::find_if_not(jobs_, is_running);
  if (std::ssize(jobs_) >= most_running_jobs && ended != jobs_.end()) forget(**ended);
  jobs_.push_back(job);
  scope_.spawn("command", supervise(job));
}

Task<> CommandJobs::supervise(std::shared_ptr<CommandJob> job) {
  co_await alongside(collect_output(*job), run_out_of_time(*job, clock_));
  const Result<> exchanged = co_await job->bench->exchange_files();
  const RunOutcome outcome = job->bench->outcome_of(*job->channel);
  if (job->killed_because.empty()) job->killed_because = outcome.error;
  // Even a command that has ended may have left its work on the other side.
  if (!exchanged && job->killed_because.empty()) job->killed_because = exchanged.error().message;
  job->outcome_unknown = !exchanged && job->bench->lost() && job->killed_because == exchanged.error().message;
  if (job->apart) job->bench->stop("its command has ended");
  if (job->bench->stopped()) co_await job->bench->until_gone();
  job->code = outcome.code;
  job->changed.notify();
  if (job->stored) co_await announce_end(*job);
  if (!job->in_background) co_return;
  co_await race(until_unlisted(*job), clock_.sleep(ended_job_kept_for));
  forget(*job);
}

Task<> CommandJobs::send_to_background(CommandJob& job) {
  if (job.code || std::exchange(job.in_background, true) || !job.wakes) co_return;
  job.stored = true;
  co_await writer_.commit([row = static_cast<const JobRow&>(job)](store::Transaction& tx) { save_job(tx, row); });
}

/// A turn that is under way may yet poll the job, so the wake waits for it.
Task<> CommandJobs::announce_end(CommandJob& job) {
  job.ending = job.killed_because.empty()
                   ? fmt::format("has ended with exit code {}", job.code.value_or(0))
                   : (job.outcome_unknown ? "has an unknown outcome: " : "was killed: ") + job.killed_because;
  const auto waits = [&] { return job.wakes && !job.end_shown && inbox_.has_open(job.session); };
  if (waits()) co_await writer_.commit([&](store::Transaction& tx) { save_job(tx, job); });
  while (waits()) co_await race(inbox_.finished.wait(), job.changed.wait());
  co_await writer_.commit([&](store::Transaction& tx) {
    delete_job(tx, job);
    if (job.wakes && !job.end_shown) wake_about(tx, inbox_, job, job.in_words() + " `process` can show its output.");
  });
}

Task<bool> CommandJobs::hold(const Bench* bench, WireStep step) {
  std::shared_ptr<CommandJob> job;
  for (const auto& one : jobs_) {
    if (one->bench.get() != bench || one->code) continue;
    if (std::ranges::includes(one->allowed, step.effects)) co_return true;
    if (!job || !job->attended) job = one;
  }
  if (!job) co_return false;
  if (const auto permit = permits_.find(job->session); permit != permits_.end() && permit->second == step) {
    permits_.erase(permit);
    co_return true;
  }
  while (job->held && !job->code) co_await job->changed.wait();
  if (!std::ranges::includes(job->allowed, step.effects)) {
    job->held = std::move(step);
    job->changed.notify();
    co_await await_owner(*job);
  }
  co_return !job->code && job->killed_because.empty();
}

/// Only a call can post a card, and only the call that an approval runs releases the job. So a job that is still held
/// when its card has closed and its session has gone quiet was not approved.
Task<> CommandJobs::await_owner(CommandJob& job) {
  const WireStep step = job.held.value_or(WireStep{});
  const Finally end([&] {
    if (job.held == step) job.release();
  });
  for (bool announced = false; job.held == step && !job.code;) {
    const bool quiet = !inbox_.has_open(job.session);
    if (quiet && job.asked &&
        std::ranges::count(permissions::pending_approvals(writer_.db(), job.session), mask_secrets(step.detail),
                           &permissions::PendingApproval::action) == 0) {
      job.wakes = false;
      co_return job.kill("no owner approved its step");
    }
    if (quiet && !job.asked && job.wakes && !std::exchange(announced, true)) {
      const std::string text =
          fmt::format("Background command {} is paused, since it takes an owner to {}. Poll it with `process` to ask.",
                      job.id, in_words(step.effects));
      co_await writer_.commit([&](store::Transaction& tx) { wake_about(tx, inbox_, job, text); });
    } else {
      co_await race(job.changed.wait(), inbox_.finished.wait());
    }
  }
}

Task<> CommandJobs::wait(CommandJob& job, Duration limit) {
  job.attended = true;
  const Finally end([&] { job.attended = false; });
  if (limit > Duration::zero()) co_await race(until_job_pauses(job), clock_.sleep(limit));
}

void CommandJobs::forget(CommandJob& job) {
  job.kill("it was stopped");
  job.wakes = false;
  job.in_background = false;
  job.changed.notify();
  jobs_.remove_if([&](const auto& one) { return one.get() == &job; });
}

std::vector<std::shared_ptr<CommandJob>> CommandJobs::of_session(std::string_view session) const {
  std::vector<std::shared_ptr<CommandJob>> found;
  std::ranges::copy_if(jobs_, std::back_inserter(found),
                       [&](const auto& job) { return job->in_background && job->session == session; });
  return found;
}

Task<> CommandJobs::let_foreground_end(std::string agent) {
  const auto is_awaited = [&](const auto& job) {
    return job->agent == agent && job->sandboxed && job->attended && !job->in_background && !job->code && !job->held;
  };
  for (const Duration end = clock_.awake() + 10s; clock_.awake() < end;) {
    const auto found = std::ranges::find_if(jobs_, is_awaited);
    if (found == jobs_.end()) co_return;
    const std::shared_ptr<CommandJob> job = *found;
    co_await job->changed.wait_for(clock_, end - clock_.awake());
  }
}

void CommandJobs::expect_stop(std::string_view agent) {
  for (const auto& job : jobs_) job->wakes &= job->agent != agent || !job->sandboxed || job->code.has_value();
}

void CommandJobs::note_refused(const CommandJob& job, std::vector<std::string> hosts) {
  refusals_.remove_if([&](const Refusal& one) { return one.session == job.session && one.command == job.command; });
  if (!hosts.empty()) refusals_.push_front({job.session, job.command, std::move(hosts)});
  if (std::ssize(refusals_) > most_running_jobs) refusals_.pop_back();
}

std::vector<std::string> CommandJobs::hosts_refused(std::string_view session, std::string_view command) const {
  const auto found = std::ranges::find_if(
      refusals_, [&](const Refusal& one) { return one.session == session && one.command == command; });
  return found == refusals_.end() ? std::vector<std::string>{} : found->hosts;
}

void CommandJobs::stop_session(std::string_view session) {
  for (const auto& job : of_session(session)) forget(*job);
  permits_.erase(std::string(session));
}

}  // namespace crewd::workbench
