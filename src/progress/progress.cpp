#include "crewd/progress/progress.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/work/status.hpp"

#include "calls.hpp"
#include "results.hpp"
#include "status_messages.hpp"
#include "status_text.hpp"

namespace crewd::progress {
namespace {

using queue::Ending;

constexpr const char* look_kind = "progress";
/// Changes that come together are looked at once.
constexpr Duration after_ending = 100ms;
constexpr Duration after_step = 1s;

bool has_failed(Ending ending) {
  return ending == Ending::failed || ending == Ending::timed_out || ending == Ending::gave_up;
}

}  // namespace

struct Progress::Parts final : Needs, agent::TurnObserver {
  explicit Parts(const Needs& needs) : Needs(needs) {}

  Task<> prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) override {
    if (wake.origin == queue::Origin::person) input.text += Calls::note_for(db, turn);
    co_return;
  }

  void after_model(store::Transaction& tx, const agent::Turn& turn, const agent::ModelStep& step) override {
    if (step.calls.empty()) return;
    tx.after_commit(
        [this, session = turn.session.key, latest = step_of(step.calls.back())] { statuses.steps[session] = latest; });
    stepped(tx, turn);
  }

  void after_tool(store::Transaction& tx, const agent::Turn& turn, const model::ToolCall& /*call*/,
                  const model::Entry& /*result*/) override {
    stepped(tx, turn);
  }

  agent::Outcome review(store::Transaction& /*tx*/, const agent::Turn& turn, agent::Outcome outcome) override {
    queue::Outgoing& reply = outcome.reply;
    const bool may_be_missed = has_failed(outcome.ending) && !turn.attended();
    if (reply.text.empty() || !(reply.notice ? may_be_missed : reply.text.contains('/'))) return outcome;
    const work::Work origin = work::origin_of(db, turn.first().work);
    if (origin.session != turn.session.key) return outcome;
    if (reply.notice) {
      reply.text = work::mention_of(origin) + reply.text;
    } else {
      attach_named_files(turn, outcome);
    }
    return outcome;
  }

  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override {
    const std::string& session = turn.session.key;
    tx.after_commit([this, session] { statuses.steps.erase(session); });
    auto task = crew::latest_task(db, session);
    if (task && task->parent == 0) task.reset();
    bool is_followed = task && changed(tx, task->work, after_ending);
    for (const queue::Item& wake : turn.wakes) is_followed |= changed(tx, wake.work, after_ending);
    for (const work::Id root : followed_in(db, session)) look_within(tx, root, after_ending);
    if (!is_followed) return timers.cancel(tx, look_kind, std::to_string(turn.first().work));
    if (task) note_made_files(tx, turn, outcome, *task);
    note_ending(tx, turn, outcome, task && task->state == crew::TaskState::open ? task->work : 0);
  }

  /// `delegation` is that of the session's open task, if it has one.
  static void note_ending(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome,
                          work::Id delegation) {
    using enum Trouble::Kind;
    const bool stopped = outcome.ending == Ending::stopped;
    // The gateway's own retries do not call the person again for the same cause.
    if (!has_failed(outcome.ending) || turn.first().kind != queue::WakeKind::task_reminder)
      clear_failures(tx, turn.session.key);
    if (!stopped && !has_failed(outcome.ending)) return;
    const Trouble::Kind kind = delegation != 0 ? failure : failed_turn;
    note_trouble(tx, {.work = delegation != 0 ? delegation : turn.first().work,
                      .kind = stopped ? stopped_turn : kind,
                      .agent = turn.session.agent,
                      .session = turn.session.key,
                      .text = outcome.text});
  }

  void task_saved(store::Transaction& tx, const crew::TaskRecord& task) {
    using enum Trouble::Kind;
    if (task.parent == 0 || !changed(tx, task.work, after_step)) return;
    const bool asks = task.state == crew::TaskState::open && task.awaiting == crew::Awaiting::delegator;
    // A thread is told in other words of an agent that has left the config.
    const bool stalls = task.state == crew::TaskState::stalled && config.get()->find_agent(task.agent) != nullptr;
    if (!asks) clear_trouble(tx, task.work, question);
    if (!stalls) clear_trouble(tx, task.work, stall);
    if (!asks && !stalls) return;
    note_trouble(tx, {.work = task.work,
                      .kind = asks ? question : stall,
                      .agent = task.agent,
                      .session = task.session,
                      .text = task.note});
  }

  void posted(store::Transaction& tx, const queue::OutboxRow& row) {
    if (is_status(row)) return;
    results.say_if_lost(tx, row);
    // A mention has just woken a colleague.
    if (row.work != 0 && row.text.contains('@')) changed(tx, row.work, after_step);
    for (const work::Id root : followed_at(db, row.to)) {
      if (!row.file.empty() && row.delivery == queue::Delivery::delivered) drop_files(tx, root);
      look_within(tx, root, after_ending);
    }
  }

  void stepped(store::Transaction& tx, const agent::Turn& turn) {
    const work::Id id = turn.first().work;
    if (!changed(tx, id, after_step) && turn.first().is_posted() &&
        work::has_status(work::find(db, id).value_or(work::Work{})))
      look_within(tx, id, brief_alone);
  }

  /// Follows the request once it is more than one piece of work. False when it is not followed.
  bool changed(store::Transaction& tx, work::Id id, Duration soon) {
    const work::Id root = work::payer_of(db, id);
    if (!find_followed(db, root)) {
      const auto top = root != id || !work::children_of(db, id).empty() ? work::find(db, root) : std::nullopt;
      if (!top) return false;
      follow(tx, *top);
    }
    look_within(tx, root, soon);
    return true;
  }

  void look_within(store::Transaction& tx, work::Id root, Duration wait) {
    const queue::Timer timer{.kind = look_kind, .key = std::to_string(root), .due = tx.now() + wait};
    const auto planned = timers.find(timer.kind, timer.key);
    if (!planned || planned->due > timer.due) timers.set(tx, timer);
  }

  void look(store::Transaction& tx, work::Id id) {
    Outline outline = outline_of(db, inbox, id);
    if (outline.empty()) return unfollow(tx, id);
    const work::Work root = outline.front().work;
    follow(tx, root);
    // A post on its way may yet wake someone, and goes before any edit. In an outage the looks grow rarer.
    const auto is_owed_post = [&](const Part& part) {
      return (part.depth == 0 || (part.trouble && part.live)) && outbox.owes(part.work.thread);
    };
    if (std::ranges::any_of(outline, is_owed_post)) {
      return look_within(tx, id, std::clamp<Duration>((tx.now() - outbox.depth().oldest.value()) / 2, 300ms, 1min));
    }
    if (calls.update(tx, outline)) outline = outline_of(db, inbox, id);
    const auto again =
        work::has_status(root) ? statuses.update(tx, find_followed(db, id).value(), outline) : std::nullopt;
    if (!is_live(outline)) {
      results.make_up(tx, outline);
      calls.tell_of_subagents(tx, outline);
      unfollow(tx, id);
    } else if (again) {
      look_within(tx, id, *again - tx.now());
    }
  }

  StatusMessages statuses{inbox, history, outbox, audiences};
  Calls calls{config, inbox, outbox, audiences};
  Results results{config, history, outbox, audiences};
};

Progress::Progress(const Needs& needs) : parts_(std::make_unique<Parts>(needs)) {
  Parts& parts = *parts_;
  needs.timers.on(look_kind, [&parts](store::Transaction& tx, const queue::Timer& timer) {
    parts.look(tx, to_integer(timer.key).value_or(0));
  });
  needs.tasks.on_saved(std::bind_front(&Parts::task_saved, &parts));
  needs.outbox.on_settled(std::bind_front(&Parts::posted, &parts));
  needs.tree.on_cancelled([&parts](store::Transaction& tx, const work::Work& cancelled, std::string_view /*why*/) {
    parts.changed(tx, cancelled.id, after_ending);
  });
}

Progress::~Progress() = default;

agent::TurnObserver& Progress::observer() { return *parts_; }

}  // namespace crewd::progress
