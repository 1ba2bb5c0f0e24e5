#include "benches.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"

namespace crewd::workbench {
namespace {

constexpr Duration empty_kept_for = 2min;
/// After its last command, for what that left running. Also on another machine, where a start copies every file.
constexpr Duration occupied_kept_for = 30min;
constexpr std::ptrdiff_t most_idle = 32;
constexpr Duration between_disk_checks = 100ms;

}  // namespace

Task<Result<std::shared_ptr<Bench>>> Benches::of_session(const agent::Turn& turn, std::string view, Planner plan) {
  co_await reserve_.hold();
  const agent::Session& session = turn.session;
  const auto found = std::ranges::find_if(entries_, [&](const Entry& one) {
    return one.session == session.key && one.task == turn.task && !one.view.empty() && !one.bench->stopped();
  });
  bool ended_something = false;
  if (found != entries_.end()) {
    found->used_at = clock_.awake();
    if (found->view == view) co_return found->bench;
    ended_something = found->bench->occupied();
    found->bench->stop("your folders changed");
  }
  auto bench = co_await start(
      {.agent = session.agent, .session = session.key, .view = std::move(view), .task = turn.task}, plan);
  if (bench && ended_something)
    (*bench)->notes.emplace_back(
        "Your folders changed, so your workbench was started anew. Start again what was running in it.");
  co_return bench;
}

Task<Result<std::shared_ptr<Bench>>> Benches::apart(const agent::Session& session, bool on_host, Planner plan) {
  co_await reserve_.hold();
  co_return co_await start({session.agent, session.key, "", on_host}, plan);
}

Task<Result<std::shared_ptr<Bench>>> Benches::start(Entry entry, const Planner& plan) {
  Result<Bench::Plan> planned = plan();
  if (!planned) co_return std::unexpected(planned.error());
  const auto is_idle = [](const Entry& one) {
    return !one.bench->stopped() && !one.bench->in_use() && !one.bench->occupied();
  };
  if (std::ranges::count_if(entries_, is_idle) >= most_idle)
    std::ranges::find_if(entries_, is_idle)->bench->stop("it was idle");

  const auto bench = entry.bench = std::make_shared<Bench>(scope_, clock_, egress_);
  entry.used_at = clock_.awake();
  scope_.spawn("workbench upkeep", keep(entries_.insert(entries_.end(), std::move(entry))));
  if (!disk_watch_.running()) disk_watch_ = scope_.spawn("watching the disk", watch_disk());
  if (const Result<> started = co_await bench->start(std::move(*planned)); !started)
    co_return std::unexpected(started.error());
  co_return bench;
}

Task<> Benches::keep(std::list<Entry>::iterator entry) {
  const Finally end([&] { entries_.erase(entry); });
  const std::shared_ptr<Bench> bench = entry->bench;
  while (!co_await race(bench->until_gone(), clock_.sleep(empty_kept_for))) {
    if (bench->in_use()) entry->used_at = clock_.awake();
    if (clock_.awake() - entry->used_at >= (bench->occupied() || bench->remote() ? occupied_kept_for : empty_kept_for))
      bench->stop("it was idle");
  }
}

Task<> Benches::watch_disk() {
  const Finally end([this] { reserve_.release(); });
  while (!entries_.empty()) {
    co_await system_clock().sleep(between_disk_checks);
    if (!reserve_.is_needed()) continue;
    log::warn("The disk is full, so all commands are ended, and the room that was kept for the database is freed");
    // They go first, or they would fill that too.
    const std::vector all(entries_.begin(), entries_.end());
    for (const Entry& entry : all)
      entry.bench->stop("the disk is full. Delete what your commands wrote, in /tmp too, or tell an owner");
    for (const Entry& entry : all) co_await entry.bench->until_gone();
    reserve_.release();
  }
}

bool Benches::occupied(std::string_view agent) const {
  return std::ranges::any_of(entries_, [&](const Entry& one) { return one.agent == agent && one.bench->occupied(); });
}

void Benches::stop_session(std::string_view session) {
  for (const Entry& entry : entries_) {
    if (entry.session == session) entry.bench->stop("it was stopped");
  }
}

Task<> Benches::stop_agent(std::string agent) {
  for (const Entry& entry : std::vector(entries_.begin(), entries_.end())) {
    // That nothing runs on another machine is only its word, and its last changes may be on their way.
    if (entry.agent != agent || entry.on_host || !(entry.bench->occupied() || entry.bench->remote())) continue;
    entry.bench->stop("an approved command was about to run on the host");
    co_await entry.bench->until_gone();
  }
}

}  // namespace crewd::workbench
