#include "crewd/agent/runner.hpp"

#include <algorithm>

#include "crewd/agent/budgets.hpp"
#include "crewd/base/log.hpp"
#include "crewd/queue/renames.hpp"

#include "batch.hpp"
#include "input.hpp"
#include "run_turn.hpp"

namespace crewd::agent {
namespace {

using queue::Ending;

/// A turn that has been resumed this often without progress may be what kills the process. It then runs alone, so
/// that no other turn takes the blame.
constexpr int recoveries_before_alone = 2;
constexpr int most_recoveries = 5;
constexpr Duration longest_alone = 30s;

bool is_suspect(const queue::Item& first) { return first.recoveries >= recoveries_before_alone; }

/// A person has just written, or has answered a card in a thread.
bool is_foreground(const queue::Wake& wake) {
  return wake.origin == queue::Origin::person || (wake.kind == queue::WakeKind::approval && wake.is_posted());
}

}  // namespace

Runner::Runner(Scope& scope, const config::Live& config, TurnServices& services)
    : scope_(scope), config_(config), services_(services) {
  services.tree.on_cancelled([this](store::Transaction& tx, const work::Work& cancelled, std::string_view /*why*/) {
    tx.after_commit([this, cancelled] { interrupt(cancelled); });
  });
}

void Runner::start() {
  started_ = true;
  services_.inbox.on_added([this](const queue::Wake& wake) { added(wake); });
  services_.inbox.set_is_running([this](const queue::Item& item) {
    const auto found = running_.find(item.session);
    return found != running_.end() && item.id <= found->second.turn->wakes.back().id;
  });
  const auto sessions = services_.inbox.open_sessions();
  inherited_.insert(sessions.begin(), sessions.end());
  // Suspects go first, while nothing else is running.
  for (const std::string& session : sessions) {
    if (is_suspect(services_.inbox.open(session).front())) enqueue(session, true);
  }
  for (const std::string& session : sessions) enqueue(session);
}

void Runner::added(const queue::Wake& wake) {
  if (paused_.contains(wake.session)) return enqueue(wake.session);
  const auto found = running_.find(wake.session);
  if (found == running_.end()) return enqueue(wake.session, is_foreground(wake));
  const Turn& turn = *found->second.turn;
  if (turn.config->turns.queue_mode.for_account(wake.reply_to.account) == config::QueueMode::interrupt &&
      wake.origin == queue::Origin::person && can_join(turn.first(), wake)) {
    found->second.job.cancel();
  }
}

void Runner::resume_paused() {
  ++resumptions_;
  for (const std::string& session : std::exchange(paused_, {})) enqueue(session);
}

void Runner::enqueue(const std::string& session) {
  enqueue(session, std::ranges::any_of(services_.inbox.open(session), is_foreground));
}

void Runner::enqueue(const std::string& session, bool foreground) {
  paused_.erase(session);
  if (!running_.contains(session)) {
    const auto [entry, is_new] = queued_.try_emplace(session, foreground);
    const bool moves_up = foreground && !std::exchange(entry->second, true);
    if (moves_up) std::erase(background_, session);
    if (is_new || moves_up) (foreground ? foreground_ : background_).push_back(session);
  }
  dispatch();
}

/// People's turns wait only for each other. Background work takes the places that are left, and always has one.
std::deque<std::string>* Runner::next_queue(int limit) {
  if (!started_ || one_runs_alone_) return nullptr;
  if (!foreground_.empty() && running_in_foreground_ < limit) return &foreground_;
  const bool has_place = std::ssize(running_) < limit || std::ssize(running_) == running_in_foreground_;
  return !background_.empty() && has_place ? &background_ : nullptr;
}

void Runner::dispatch() {
  const auto config = config_.get();
  while (auto* ready = next_queue(config->turns.max_concurrent)) {
    const std::string key = ready->front();
    auto open = services_.inbox.open(key);
    const auto mode = config->turns.queue_mode.for_account(open.empty() ? "" : open.front().reply_to.account);
    auto wakes = next_batch(std::move(open), mode);
    const bool alone = !wakes.empty() && inherited_.contains(key) && is_suspect(wakes.front());
    ready->pop_front();
    queued_.erase(key);
    if (wakes.empty()) continue;

    Session session = session_for(services_.writer.db(), wakes.front());
    session.address.account = queue::current_name(services_.writer.db(), *config, session.address.account);
    std::string visitor = work::visitor_behind(services_.writer.db(), *config, wakes.front());
    Running& running = running_[key];
    running.turn = std::make_unique<Turn>(config, std::move(session), std::move(wakes), std::move(visitor));
    running.turn->task = work::task_of(services_.writer.db(), running.turn->first().work);
    running.since = services_.clock.now();
    running.foreground = ready == &foreground_;
    running.resumptions = resumptions_;
    if (running.foreground) ++running_in_foreground_;
    running.alone = one_runs_alone_ = alone;
    running.job = scope_.spawn("a turn", work(running));
    scope_.spawn("waiting for a turn", supervise(running));
  }
}

void Runner::clear_of_suspicion(Running& running) {
  if (!std::exchange(running.alone, false)) return;
  one_runs_alone_ = false;
  dispatch();
}

Task<> Runner::supervise(Running& running) {
  if (running.alone) co_await race(running.job.join(), services_.clock.sleep(longest_alone));
  clear_of_suspicion(running);
  co_await running.job.join();

  const std::string key = running.turn->session.key;
  const std::int64_t first = running.turn->first().id;
  // A reload or an owner may have lifted its limit during the turn.
  const auto paused_at = running.resumptions == resumptions_ ? running.paused_at : std::nullopt;
  if (running.foreground) --running_in_foreground_;
  running_.erase(key);
  turn_ended_.notify();
  const auto open = services_.inbox.open(key);
  if (!open.empty() && open.front().id == first) interrupted_.insert(key);
  const bool paused = !open.empty() && open.back().id == paused_at && open.front().ending == Ending::open;
  if (paused) paused_.insert(key);
  open.empty() || paused ? dispatch() : enqueue(key);
}

Task<> Runner::work(Running& running) {
  Turn& turn = *running.turn;
  const bool recovered = inherited_.erase(turn.session.key) > 0;
  const bool resumed = interrupted_.erase(turn.session.key) > 0 || recovered;
  Ending ending = turn.agent() == nullptr ? Ending::failed : turn.first().ending;
  if (recovered && ending == Ending::open) ending = co_await count_recovery(turn);

  // A turn that cannot reach its own end is marked, and is then taken up again just to be ended.
  Ending mark = Ending::failed;
  try {
    Journal journal(services_, turn, resumed, [&] { clear_of_suspicion(running); });
    if (ending != Ending::open) co_return co_await end_turn(services_, turn, journal, ending);
    const auto limit = turn.first().timeout ? turn.first().timeout : turn.config->turns.timeout;
    if (co_await race(run_turn(services_, turn, journal), services_.clock.sleep(limit.value_or(Duration::max()))))
      co_return;
    mark = Ending::timed_out;
  } catch (const OverBudget& pause) {
    running.paused_at = pause.latest_wake;
    co_return;
  } catch (const std::exception& exception) {
    if (is_cancellation(exception)) throw;
    log::error("{}: the turn failed: {}", turn.session.key, exception.what());
  }
  if (ending != Ending::open) co_await services_.clock.sleep(10s);
  co_await services_.writer.commit([&](auto& tx) { services_.inbox.cut_short(tx, turn.wakes, mark); });
}

Task<Ending> Runner::count_recovery(const Turn& turn) {
  const int recoveries = turn.first().recoveries;
  if (recoveries >= most_recoveries) {
    log::error("{}: given up after {} restarts without progress", turn.session.key, recoveries);
    co_return Ending::gave_up;
  }
  co_await services_.writer.commit([&](auto& tx) { services_.inbox.set_recoveries(tx, turn.wakes, recoveries + 1); });
  co_return Ending::open;
}

Task<> Runner::drain(Duration limit) {
  started_ = false;
  Clock& clock = services_.clock;
  for (const Duration deadline = clock.awake() + limit; !running_.empty() && clock.awake() < deadline;) {
    co_await turn_ended_.wait_for(clock, deadline - clock.awake());
  }
  std::vector<queue::Item> unfinished;
  for (const auto& [key, running] : running_) {
    unfinished.insert(unfinished.end(), running.turn->wakes.begin(), running.turn->wakes.end());
    running.job.cancel();
  }
  if (unfinished.empty()) co_return;
  // These turns did not kill the process. If the store cannot say so, they are merely counted as if they had.
  std::ignore =
      co_await services_.writer.try_commit([&](auto& tx) { services_.inbox.set_recoveries(tx, unfinished, 0); });
}

}  // namespace crewd::agent
