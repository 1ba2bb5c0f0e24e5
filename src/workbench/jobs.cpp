#include "jobs.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

constexpr std::ptrdiff_t most_running_jobs = 64;
constexpr std::ptrdiff_t most_running_jobs_in_session = 8;
constexpr Duration ended_job_kept_for = 30min;
/// A program that left its group can hold the pipe open for ever.
constexpr Duration last_output_within = 1s;

Task<> collect_output(CommandJob& job) {
  for (std::string more; !(more = co_await job.process->read()).empty();) {
    if (job.output.size() + more.size() > CommandJobs::largest_output) {
      co_return job.kill(
          fmt::format("it printed over {} MB; send its output to a file", CommandJobs::largest_output >> 20));
    }
    // Beside the folder that commands can read, not in it.
    if (const Result<> kept = job.output.append(more, job.output_folder.parent_path()); !kept)
      co_return job.kill("its output could not be kept: " + kept.error().message);
  }
}

Task<> until_job_ends(CommandJob& job) {
  while (!job.code) co_await job.changed.wait();
}

Task<> until_unlisted(CommandJob& job) {
  while (job.in_background) co_await job.changed.wait();
}

/// Returns only if the output does not end soon after the program.
Task<> watch_exit(CommandJob& job, Clock& clock) {
  co_await job.process->wait();
  job.process->kill();
  co_await clock.sleep(last_output_within);
}

Task<> run_to_end(CommandJob& job, Clock& clock) {
  co_await race(collect_output(job), watch_exit(job, clock));
  co_await job.process->wait();
}

}  // namespace

void CommandJob::kill(std::string because) {
  if (code || !killed_because.empty()) return;
  killed_because = std::move(because);
  process->kill();
}

Result<> CommandJobs::start(const std::shared_ptr<CommandJob>& job, const Launch& launch) {
  const auto running = [](const auto& one) { return !one->code; };
  const auto running_here = [&](const auto& one) { return running(one) && one->session == job->session; };
  if (std::ranges::count_if(jobs_, running_here) >= most_running_jobs_in_session) {
    return fail(
        "{} commands are running in this session, which is the limit. Wait for one, or kill one with `process`.",
        most_running_jobs_in_session);
  }
  if (std::ranges::count_if(jobs_, running) >= most_running_jobs)
    return fail("{} commands are running in the gateway, which is the limit. Try again later.", most_running_jobs);
  auto process = Process::start(scope_.executor(), launch);
  if (!process) return std::unexpected(process.error());
  job->process = std::move(*process);
  // Ended jobs make room for new ones, oldest first.
  if (std::ssize(jobs_) >= most_running_jobs) forget(**std::ranges::find_if_not(jobs_, running));
  jobs_.push_back(job);
  scope_.spawn("command", supervise(job));
  return {};
}

Task<> CommandJobs::supervise(std::shared_ptr<CommandJob> job) {
  const Finally end([&] { job->process->kill(); });
  const Duration limit = job->timeout.value_or(24h * 365);
  if (!co_await race(run_to_end(*job, clock_), clock_.sleep(limit)))
    job->kill("it ran out of time after " + describe(limit));
  job->code = co_await job->process->wait();
  job->process->kill();
  job->changed.notify();
  if (!job->in_background) co_return;
  co_await announce_end(*job);
  co_await race(until_unlisted(*job), clock_.sleep(ended_job_kept_for));
  forget(*job);
}

/// A turn that is under way may yet poll the job, so the wake waits for it.
Task<> CommandJobs::announce_end(CommandJob& job) {
  while (job.wake && !job.end_shown && inbox_.has_open(job.session)) co_await inbox_.finished.wait();
  if (!job.wake || job.end_shown) co_return;
  queue::Wake wake = *job.wake;
  wake.text =
      mask_secrets(fmt::format("Background command {} ({}) has ended with exit code {}. `process` can show its output.",
                               job.id, excerpt(job.command, 100), job.code.value_or(0)));
  co_await writer_.commit([&](store::Transaction& tx) {
    if (const auto added = inbox_.add(tx, wake); !added)
      log::info("Command {} ended, and wakes nobody: {}", job.id, added.error().message);
  });
}

Task<> CommandJobs::wait(CommandJob& job, Duration limit) {
  if (!job.code && limit > Duration::zero()) co_await race(until_job_ends(job), clock_.sleep(limit));
}

void CommandJobs::forget(CommandJob& job) {
  job.kill("it was stopped");
  job.wake.reset();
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

bool CommandJobs::any_running(std::string_view agent) const {
  return std::ranges::any_of(jobs_,
                             [&](const auto& job) { return job->agent == agent && job->in_background && !job->code; });
}

void CommandJobs::stop_session(std::string_view session) {
  for (const auto& job : of_session(session)) forget(*job);
}

Task<> CommandJobs::stop_agent(std::string agent) {
  for (const std::shared_ptr<CommandJob>& job : std::vector(jobs_.begin(), jobs_.end())) {
    if (job->agent != agent || !job->sandboxed || !job->in_background || job->code) continue;
    job->wake.reset();
    job->kill("an approved command was about to run on the host");
    co_await wait(*job, 5s);
  }
}

}  // namespace crewd::workbench
