// Runner: stopping a turn, and the work that it has begun.
#include <algorithm>
#include <iterator>

#include "crewd/agent/runner.hpp"
#include "crewd/base/text.hpp"
#include "crewd/phrases/tasks.hpp"

#include "batch.hpp"

namespace crewd::agent {
namespace {

using work::Kind;
using work::Work;

bool in_same_thread(const chat::Address& one, const chat::Address& other) {
  return one.conversation == other.conversation && one.thread == other.thread;
}

/// Moves the agents that were called into the same thread to `here`, and returns the other children.
std::vector<Work> sort_children(store::Database& db, std::vector<Work>& here) {
  std::vector<Work> elsewhere;
  std::set<work::Id> seen;
  for (const Work& each : here) seen.insert(each.id);
  for (std::size_t next = 0; next < here.size(); ++next) {
    for (Work& child : work::children_of(db, here[next].id)) {
      if (child.kind != Kind::turn || !in_same_thread(child.thread, here[next].thread)) {
        elsewhere.push_back(std::move(child));
      } else if (seen.insert(child.id).second) {
        here.push_back(std::move(child));
      }
    }
  }
  return elsewhere;
}

/// Drops the queued wakes that would carry a stopped session's work on, and lets nothing more come of that work.
void end_own_work(store::Transaction& tx, queue::Inbox& inbox, const std::vector<Work>& own) {
  for (const Work& each : own) {
    const auto first = inbox.find(each.key);
    const bool is_queued = first && !first->finished_at && first->ending == queue::Ending::open;
    const bool is_handed_here = each.kind >= Kind::duty && each.kind != Kind::question;
    if (is_queued && (is_handed_here || each.kind == Kind::request)) continue;
    if (!is_handed_here) work::set_state(tx, each.id, work::State::cancelled);
    if (!inbox.has_open(each.session)) continue;
    auto wakes = inbox.open(each.session);
    std::erase_if(wakes, [&](const queue::Item& wake) { return wake.work != each.id; });
    inbox.cut_short(tx, wakes, queue::Ending::stopped);
  }
}

}  // namespace

bool Runner::stop(store::Transaction& tx, const std::string& session) {
  const auto found = running_.find(session);
  auto wakes = services_.inbox.open(session);
  if (found == running_.end()) {
    wakes = next_batch(std::move(wakes), config::QueueMode::collect);
  } else {
    std::erase_if(wakes, [&](const queue::Item& item) { return item.id > found->second.turn->wakes.back().id; });
  }
  services_.inbox.cut_short(tx, wakes, queue::Ending::stopped);
  // Looked up again, since a row added in this same group may have started the turn by then.
  tx.after_commit([this, session, last = wakes.empty() ? 0 : wakes.back().id] {
    if (paused_.contains(session)) return enqueue(session);
    const auto now_running = running_.find(session);
    if (now_running != running_.end() && now_running->second.turn->first().id <= last) now_running->second.job.cancel();
  });
  for (const Stopped& listener : stop_listeners_) listener(tx, session);
  return !wakes.empty();
}

void Runner::interrupt(const Work& cancelled) {
  if (paused_.contains(cancelled.session)) return enqueue(cancelled.session);
  const auto found = running_.find(cancelled.session);
  if (found != running_.end() && found->second.turn->first().work == cancelled.id) found->second.job.cancel();
}

Runner::Stoppage Runner::stop_work(store::Transaction& tx, std::vector<Work> here, std::string_view why) {
  store::Database& db = tx.db();
  std::vector<Work> elsewhere = sort_children(db, here);
  std::set<std::string> waiting;
  for (const Work& each : here) {
    if (each.kind == Kind::message && each.under_way()) waiting.insert(each.session);
  }
  for (const Work& child : elsewhere) {
    if (child.kind > Kind::question && child.under_way()) waiting.insert(work::find(db, child.parent).value().session);
  }
  Stoppage stopped{.beneath = services_.tree.cancel(tx, std::move(elsewhere), why)};

  std::map<std::string, std::vector<Work>> by_session;
  for (Work& each : here) {
    if (work::find(db, each.id).value().state != work::State::cancelled)
      by_session[each.session].push_back(std::move(each));
  }
  for (const auto& [session, own] : by_session) {
    // A session that only waits has no turn to end, so it is given one, which asks no model.
    if (waiting.contains(session) && !services_.inbox.has_open(session)) {
      queue::Wake wake = work::wake_for(own.back());
      wake.key = "stop:" + random_id();
      wake.kind = queue::WakeKind::stop;
      services_.inbox.add(tx, wake).value();
    }
    stopped.here |= stop(tx, session);
    end_own_work(tx, services_.inbox, own);
  }
  return stopped;
}

Runner::Stoppage Runner::stop_thread(store::Transaction& tx, const chat::Address& thread, const std::string& session) {
  std::set<std::string> sessions{session};
  std::ranges::move(services_.inbox.open_sessions(thread), std::inserter(sessions, sessions.end()));
  std::ranges::move(work::sessions_at_work(tx.db(), thread), std::inserter(sessions, sessions.end()));
  std::vector<Work> here;
  for (const std::string& each : sessions) {
    std::ranges::copy_if(work::begun_in(tx.db(), each), std::back_inserter(here), [&](const Work& begun) {
      return each == session ? begun.thread.conversation == thread.conversation : in_same_thread(begun.thread, thread);
    });
  }
  const bool covers_session = std::ranges::find(here, session, &Work::session) != here.end();
  Stoppage stopped = stop_work(tx, std::move(here), phrases::person_stopped());
  if (!covers_session) stopped.here |= stop(tx, session);
  return stopped;
}

}  // namespace crewd::agent
