#include "crewd/work/tree.hpp"

#include <algorithm>
#include <set>

#include "crewd/phrases/refusals.hpp"

namespace crewd::work {
namespace {

/// A wake names the work that causes it. In that work's own session it carries the work on, and elsewhere it begins a
/// child. A wake with no cause begins a tree.
Result<Id> work_of(store::Transaction& tx, const queue::Wake& wake) {
  const auto cause = find(tx.db(), wake.work);
  if (cause && cause->state == State::cancelled) return phrases::work_cancelled.error();
  if (cause && cause->session == wake.session) return cause->id;
  Work work = begun_by(wake);
  work.parent = cause ? cause->id : 0;
  CREWD_TRY(const auto& started, start(tx, std::move(work)));
  return started.id;
}

}  // namespace

Tree::Tree(const config::Live& config, queue::Inbox& inbox) : config_(config), inbox_(inbox) {
  inbox.assign_work_with(work_of);
}

void Tree::report(store::Transaction& tx, const Work& child, const queue::Wake& news) {
  const auto parent = find(tx.db(), child.parent);
  if (!parent || parent->state == State::cancelled) return;
  queue::Wake wake = wake_for(*parent);
  wake.key = news.key;
  wake.origin = queue::Origin::reply;
  wake.sender = child.agent;
  wake.hops = std::min(news.hops, config_.get()->limits.hops);
  wake.text = news.text;
  wake.kind = news.kind;
  wake.data = news.data;
  inbox_.add(tx, wake).value();
}

bool Tree::waits_its_turn(const Work& work) const {
  const auto wake = work.kind == Kind::request ? inbox_.find(work.key) : std::nullopt;
  return wake && !wake->finished_at && !wake->taken && inbox_.open(work.session).front().id != wake->id;
}

std::vector<Work> Tree::cancel(store::Transaction& tx, std::vector<Work> tops, std::string_view why) {
  store::Database& db = tx.db();
  std::vector<Work> cancelled;
  std::set<Id> ids;
  std::set<std::string> sessions;
  for (std::size_t next = 0; next < tops.size(); ++next) {
    const Work work = std::move(tops[next]);
    if (work.state == State::cancelled || !ids.insert(work.id).second) continue;
    set_state(tx, work.id, State::cancelled);
    std::ranges::move(children_of(db, work.id), std::back_inserter(tops));
    for (Work& later : work.owns_session ? begun_in(db, work.session, work.id) : std::vector<Work>()) {
      if (later.started_at <= work.ended_at.value_or(tx.now()) && !waits_its_turn(later))
        tops.push_back(std::move(later));
    }
    sessions.insert(work.session);
    cancelled.push_back(work);
  }

  std::set<Id> woken;
  for (const std::string& session : sessions) {
    for (auto wakes = inbox_.open(session); !wakes.empty(); wakes = inbox_.open(session, wakes.back().id)) {
      for (const queue::Item& wake : wakes) {
        if (!ids.contains(wake.work)) continue;
        inbox_.cut_short(tx, {&wake, 1}, queue::Ending::stopped);
        woken.insert(wake.work);
      }
    }
  }

  for (const Work& work : cancelled) {
    for (const Cancelled& listener : listeners_) listener(tx, work, why);
  }
  std::erase_if(cancelled, [&](const Work& work) {
    return !woken.contains(work.id) && (work.kind <= Kind::turn || !work.under_way());
  });
  return cancelled;
}

}  // namespace crewd::work
