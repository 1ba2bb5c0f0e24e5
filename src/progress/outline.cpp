#include "crewd/progress/outline.hpp"

#include <algorithm>
#include <map>

#include "crewd/agent/pauses.hpp"
#include "crewd/base/text.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/permissions/approvals.hpp"

#include "records.hpp"

namespace crewd::progress {
namespace {

using work::Kind;
using work::Work;

constexpr int paused_discussions_read = 200;

/// The part of each piece of work.
using Places = std::map<work::Id, std::size_t>;

bool is_owed(const Work& work) { return work.kind >= Kind::board_task && work.under_way(); }

/// Drawing a lesson comes after the work, and nobody waits for it.
bool is_afterthought(const queue::Inbox& inbox, const Work& work) {
  return work.kind == Kind::turn && inbox.find(work.key).value_or(queue::Item{}).kind == queue::WakeKind::knowledge;
}

/// A session may be handed several things. A task that is under way says most about it.
bool says_more(const Work& later, const Work& earlier) {
  if (later.kind < Kind::duty || later.kind == Kind::question) return false;
  return std::pair(is_owed(later), later.kind) >= std::pair(is_owed(earlier), earlier.kind);
}

Outline group_by_session(const queue::Inbox& inbox, std::vector<Work> tree, Places& places) {
  Outline outline;
  std::map<std::string, std::size_t> sessions;
  for (Work& work : tree) {
    const auto parent = places.find(work.parent);
    if (!outline.empty() && (parent == places.end() || is_afterthought(inbox, work))) continue;
    const std::size_t place =
        work.session.empty() ? outline.size() : sessions.emplace(work.session, outline.size()).first->second;
    places[work.id] = place;
    if (outline.empty()) {
      outline.push_back({.work = std::move(work)});
    } else if (place == outline.size()) {
      outline.push_back(
          {.work = std::move(work), .parent = parent->second, .depth = outline[parent->second].depth + 1});
    } else if (place != 0 && says_more(work, outline[place].work)) {
      outline[place].work = std::move(work);
    }
  }
  return outline;
}

/// Sets the standing of a part that has a turn or a card open.
bool find_activity(store::Database& db, const queue::Inbox& inbox, const Places& places, Part& part) {
  const Work& work = part.work;
  if (work.session.empty()) return false;
  const auto is_ours = [&](const queue::Item& wake) {
    return places.contains(wake.work) || (work.owns_session && is_owed(work));
  };
  const auto wakes = inbox.open(work.session);
  if (const auto wake = std::ranges::find_if(wakes, is_ours); wake != wakes.end()) {
    const auto pause = agent::pause_holding(db, wake->key);
    part.standing = pause ? Standing::paused : Standing::working;
    part.awaited = pause ? pause->setting : "";
    return true;
  }
  for (const permissions::PendingApproval& approval : permissions::pending_approvals(db, work.session)) {
    if (!is_ours(inbox.find(approval.wake).value_or(queue::Item{}))) continue;
    part.standing = Standing::needs_approval;
    part.awaited = std::to_string(approval.id);
    return true;
  }
  return false;
}

Standing standing_at_rest(store::Database& db, const Part& part) {
  const Work& work = part.work;
  if (work.state == work::State::cancelled) return Standing::stopped;
  if (work.state == work::State::stalled) return Standing::stalled;
  if (part.trouble && part.trouble->kind == Trouble::Kind::question) return Standing::asks;
  if (part.trouble) return part.trouble->kind == Trouble::Kind::stopped_turn ? Standing::stopped : Standing::failed;
  if (!part.awaited.empty()) return Standing::waits_for_others;
  if (!is_owed(work)) return Standing::done;
  if (work.state == work::State::queued || (work.kind == Kind::delegation && work.session.empty()))
    return Standing::starting;
  const auto task = crew::current_task(db, work.session);
  if (task && task->awaiting == crew::Awaiting::person) return Standing::asks;
  return task && task->state == crew::TaskState::in_review ? Standing::in_review : Standing::idle;
}

std::optional<crew::Checkpoint> checkpoint_of(store::Database& db, const Work& work) {
  const auto task =
      work.kind == Kind::delegation && !work.session.empty() ? crew::latest_task(db, work.session) : std::nullopt;
  return task && task->work == work.id ? crew::find_checkpoint(db, task->checkpoint) : std::nullopt;
}

bool leads_paused_discussion(store::Database& db, const Work& root) {
  return root.state != work::State::cancelled && work::latest_in(db, root.session) == root.id &&
         std::ranges::count(crew::paused_discussions(db, paused_discussions_read), root.session,
                            &crew::Discussion::session) > 0;
}

}  // namespace

bool Part::needs_person() const {
  if (standing == Standing::needs_approval || standing == Standing::paused || standing == Standing::stalled)
    return true;
  return live && !busy() && (trouble ? trouble->called_at.has_value() : standing == Standing::asks);
}

Outline outline_of(store::Database& db, const queue::Inbox& inbox, work::Id root) {
  Places places;
  Outline outline = group_by_session(inbox, work::subtree_of(db, root), places);
  for (Trouble& trouble : troubles_of(db, root)) {
    if (const auto place = places.find(trouble.work); place != places.end())
      outline[place->second].trouble = std::move(trouble);
  }
  // From the bottom up, so that each part knows whom it waits for.
  std::vector<std::vector<std::string>> live_beneath(outline.size());
  for (std::size_t place = outline.size(); place-- > 0;) {
    Part& part = outline[place];
    if (part.work.state == work::State::cancelled || !find_activity(db, inbox, places, part)) {
      part.awaited = join(live_beneath[place], ", ");
      part.standing = standing_at_rest(db, part);
    }
    part.checkpoint = checkpoint_of(db, part.work);
    part.live = part.busy() || is_owed(part.work) || !live_beneath[place].empty();
    auto& names = live_beneath[part.parent];
    if (part.live && std::ranges::count(names, part.work.agent) == 0) names.insert(names.begin(), part.work.agent);
  }
  if (outline.size() > 1 && !outline.front().live && leads_paused_discussion(db, outline.front().work)) {
    outline.front().standing = Standing::asks;
    outline.front().live = true;
  }
  return outline;
}

bool is_live(const Outline& outline) { return !outline.empty() && outline.front().live; }

}  // namespace crewd::progress
