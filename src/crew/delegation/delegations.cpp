#include "delegations.hpp"

#include <algorithm>

#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/phrases/stopping.hpp"
#include "crewd/phrases/tasks.hpp"
#include "crewd/queue/renames.hpp"
#include "crewd/tools/messaging.hpp"
#include "crewd/work/language.hpp"

#include "../tasks/records.hpp"
#include "../tasks/steps.hpp"

namespace crewd::crew {
namespace {

constexpr int deepest_delegation = 4;
constexpr std::size_t most_open_delegations = 32;
constexpr Duration usual_time_allowed = 24h;

/// A post that wakes a delegate has a key of this prefix, its task's id, a colon and anything.
constexpr std::string_view delegation_key = "delegation:";

Result<> may_wake(const queue::Inbox& inbox, const agent::Turn& turn, const std::string& target) {
  const std::string& sender = turn.session.agent;
  auto admitted =
      inbox.admits({.agent = target, .origin = queue::Origin::agent, .sender = sender, .hops = turn.next_hop()});
  return admitted ? tools::may_give_work(*turn.config, sender, target) : admitted;
}

Result<> refuse_loops(store::Database& db, const TaskRecord& from, const config::Agent& target) {
  if (from.depth >= deepest_delegation) {
    return phrases::too_deep.error(from.depth);
  }
  for (auto above = find_task(db, from.parent); above; above = find_task(db, above->parent)) {
    if (above->agent != target.id) continue;
    return phrases::no_handing_back.error(target.id);
  }
  if (open_children(db, from.id).size() >= most_open_delegations) {
    return phrases::too_many_delegations.error(most_open_delegations);
  }
  return {};
}

/// Makes the task a child of the turn's work.
Result<> start_work(store::Transaction& tx, const agent::Turn& turn, TaskRecord& task) {
  CREWD_TRY(const auto& started, work::start(tx, {.parent = turn.first().work,
                                                  .kind = work::Kind::delegation,
                                                  .title = task.title,
                                                  .agent = task.agent,
                                                  .session = task.session,
                                                  .thread = task.thread,
                                                  .owns_session = true}));
  task.work = started.id;
  return {};
}

queue::Outgoing post_to_delegate(const agent::Turn& turn, const TaskRecord& task, std::string_view key,
                                 std::string text) {
  return {.key = fmt::format("{}{}:{}", delegation_key, task.id, key),
          .to = agent::seat_of(*turn.config, turn.session.agent, task.thread),
          .text = std::move(text),
          .agent = turn.session.agent,
          .session = turn.session.key,
          .hands_over = false,
          .hops = turn.next_hop()};
}

}  // namespace

Delegations::Delegations(const config::Live& config, Tasks& tasks, queue::Inbox& inbox, queue::Outbox& outbox,
                         work::Tree& tree, work::Audiences& audiences)
    : config_(config), tasks_(tasks), inbox_(inbox), outbox_(outbox), tree_(tree), audiences_(audiences) {
  tree.on_cancelled([this](store::Transaction& tx, const work::Work& cancelled, std::string_view why) {
    for (TaskRecord& task : tasks_of_work(tx.db(), cancelled.id)) {
      task.state = TaskState::cancelled;
      task.note = why;
      tasks_.save(tx, task);
      if (task.parent == 0 || task.session.empty()) continue;
      outbox_.add(tx, {.key = fmt::format("task:{}:cancelled", task.id),
                       .to = task.thread,
                       .text = phrases::task_cancelled(work::language_of(tx.db(), cancelled.id), task.title),
                       .notice = true});
    }
  });
  outbox.on_settled([this](store::Transaction& tx, const queue::OutboxRow& row) {
    if (row.key.starts_with(delegation_key)) posted(tx, row);
  });
}

Result<const config::Agent*> Delegations::permit(store::Database& db, const agent::Turn& turn,
                                                 std::string_view target) const {
  const config::Agent* agent = agent::agent_called(*turn.config, target);
  if (agent == nullptr) {
    return fail(R"(There is no agent "{}". The crew is {}.)", target, join(turn.config->agent_ids(), ", "));
  }
  if (agent->id == turn.session.agent) return fail("You cannot delegate to yourself. Spawn a sub-agent instead.");
  auto allowed = may_wake(inbox_, turn, agent->id);
  if (const auto own = current_task(db, turn.session.key); allowed && own) allowed = refuse_loops(db, *own, *agent);
  if (!allowed) return std::unexpected(allowed.error());
  return agent;
}

bool Delegations::has_anyone_to_ask(const agent::Turn& turn) const {
  const std::string& own = turn.session.agent;
  return std::ranges::any_of(turn.config->agents, [&](const config::Agent& other) {
    return other.id != own && inbox_.admits({.agent = other.id, .origin = queue::Origin::agent, .sender = own});
  });
}

std::optional<TaskRecord> Delegations::handed_over(store::Database& db, const agent::Turn& turn,
                                                   const forms::Card& card) {
  for (TaskRecord& task : tasks_with_tid(db, card.tid)) {
    const auto link = find_link(db, task.id);
    if (link && link->agent == turn.session.agent && (card.owner.empty() || link->session == turn.session.key)) {
      return std::move(task);
    }
  }
  const config::Agent* target = agent::agent_called(*turn.config, card.owner);
  const auto own = current_task(db, turn.session.key);
  if (!own || target == nullptr) return std::nullopt;
  for (TaskRecord& task : open_children(db, own->id)) {
    const bool never_arrived = task.session.empty() && task.state == TaskState::stalled;
    if (task.agent == target->id && task.title == card.title && !never_arrived) return std::move(task);
  }
  return std::nullopt;
}

Result<TaskRecord> Delegations::link(store::Transaction& tx, const agent::Turn& turn, TaskRecord task,
                                     const Packet& packet) {
  fill_in(task, packet.card);
  CREWD_TRY(start_work(tx, turn, task));
  TaskRecord parent = task_of(tx, turn);
  if (parent.id == 0) tasks_.save(tx, parent);
  task.parent = parent.id;
  task.depth = parent.depth + 1;
  task.deadline = tx.now() + packet.time_allowed.value_or(usual_time_allowed);
  tasks_.save(tx, task);
  return task;
}

Result<TaskRecord> Delegations::start(store::Transaction& tx, const agent::Turn& turn, Packet packet) {
  CREWD_TRY(const auto& target, permit(tx.db(), turn, packet.card.owner));
  const std::string& agent = target->id;
  const auto place = agent::workplace_for(tx, audiences_, *turn.config, agent, turn.first().work, turn.reply_to());
  // It has no session until its thread exists.
  auto task = link(tx, turn, new_task(tx.now(), agent, "", place.where), packet);
  if (!task) return task;
  packet.card.owner = agent;
  packet.card.title = task->title;
  packet.card.tid = task->tid;
  if (packet.anchor.empty()) packet.anchor = forms::write_anchor(turn.session.agent, packet.card, packet.context);
  outbox_.add(tx, post_to_delegate(turn, *task, "anchor", packet.anchor + place.note));
  return task;
}

Result<> Delegations::adopt(store::Transaction& tx, const agent::Turn& turn, const queue::Wake& wake,
                            const forms::Card& card) {
  auto task = latest_task(tx.db(), wake.session);
  if (task && (task->parent != 0 || !task->under_way())) return {};
  CREWD_TRY(permit(tx.db(), turn, wake.agent));
  CREWD_TRY(link(tx, turn, task.value_or(new_task(tx.now(), wake.agent, wake.session, wake.reply_to)), {.card = card}));
  return {};
}

Result<> Delegations::follow_up(store::Transaction& tx, const agent::Turn& turn, TaskRecord task,
                                const std::string& key, const std::string& text) {
  if (task.state == TaskState::cancelled) {
    return fail("TID:{} is cancelled, and stays so. {} If you are asked to go on, delegate a new task.", task.tid,
                task.note);
  }
  if (task.session.empty())
    return fail("The thread of TID:{} has not been posted, so nothing can be added to it.", task.tid);
  CREWD_TRY(may_wake(inbox_, turn, task.agent));
  if (const auto passes = audiences_.may_read(tx, task.work, turn.first().work); !passes) {
    return fail("This conversation {}, and more people can read the thread of TID:{}. Delegate a new task from here.",
                passes.error().message, task.tid);
  }
  if (latest_task(tx.db(), task.session).value().id != task.id) {
    return fail("The thread of TID:{} has gone on to other work. Delegate a new task.", task.tid);
  }
  if (task.under_way()) {
    // What comes back answers these words too.
    work::share(tx, work::find(tx.db(), task.work).value().parent, turn.first().work);
  } else {
    const work::Id before = task.work;
    CREWD_TRY(start_work(tx, turn, task));
    work::share(tx, task.work, before);
    task.closeout = 0;
  }
  if (task.state != TaskState::in_review) task.state = TaskState::open;
  task.awaiting = Awaiting::nobody;
  task.deadline = std::max(task.deadline.value_or(tx.now()), tx.now() + usual_time_allowed);
  tasks_.save(tx, task);
  outbox_.add(tx, post_to_delegate(turn, task, key, text));
  return {};
}

Result<> Delegations::may_read(store::Transaction& tx, const agent::Turn& turn, const TaskRecord& task) const {
  if (task.session.empty()) return {};
  return audiences_.may_read(tx, turn.first().work, task.work);
}

void Delegations::cancel(store::Transaction& tx, const TaskRecord& task, std::string_view why) {
  tree_.cancel(tx, {work::find(tx.db(), task.work).value()}, why);
}

void Delegations::posted(store::Transaction& tx, const queue::OutboxRow& row) {
  const std::string_view id = split(std::string_view(row.key).substr(delegation_key.size()), ':').front();
  auto task = find_task(tx.db(), to_integer(id).value_or(0));
  if (!task || !task->under_way()) return;
  const bool is_anchor = task->session.empty();
  if (is_anchor && row.message.empty()) return tasks_.stall(tx, *task, phrases::thread_not_posted() + row.error);

  const auto config = config_.get();
  if (is_anchor) task->thread.thread = row.message;
  task->thread.account = queue::current_name(tx.db(), *config, task->thread.account);
  queue::Wake wake = agent::wake_in(*config, task->agent, task->thread);
  wake.key = row.message.empty() ? row.key : intake::wake_key(row.to.conversation, row.message, wake.agent);
  wake.origin = queue::Origin::agent;
  wake.sender = row.agent;
  wake.hops = row.hops;
  wake.text = row.text;
  wake.message = row.message;
  wake.conversation_name = intake::known_conversation(tx.db(), row.to.conversation).name;
  if (is_anchor) {
    task->session = wake.session;
    tasks_.save(tx, *task);
    work::Work delegation = work::find(tx.db(), task->work).value();
    delegation.key = wake.key;
    delegation.session = wake.session;
    delegation.thread = task->thread;
    work::save(tx, std::move(delegation));
  }
  wake.session = task->session;
  wake.work = task->work;
  if (const auto woken = inbox_.add(tx, wake); !woken) tasks_.stall(tx, *task, woken.error().message);
}

}  // namespace crewd::crew
