#include "orphans.hpp"

#include "crewd/base/text.hpp"
#include "crewd/phrases/tasks.hpp"
#include "crewd/phrases/turns.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/work/language.hpp"

#include "records.hpp"
#include "steps.hpp"

namespace crewd::crew {
namespace {

constexpr std::size_t longest_unread = 3000;

std::string unread_in(const queue::Wake& wake, chat::Language in) {
  if (wake.kind == queue::WakeKind::approval) return phrases::nothing_was_run(in);
  if (wake.origin != queue::Origin::reply || wake.kind == queue::WakeKind::message) return {};
  // A report's first line is the gateway's advice to the agent.
  const std::string_view report = std::string_view(wake.text).substr(wake.text.find('\n') + 1);
  return phrases::came_for_it(in, wake.sender, abridge(report, longest_unread));
}

}  // namespace

std::vector<TaskRecord> Orphans::find(store::Database& db, const config::Snapshot& config) const {
  std::vector<TaskRecord> found;
  for (const std::string& agent : agents_with_open_tasks(db)) {
    if (config.find_agent(agent) != nullptr) continue;
    for (TaskRecord& task : tasks_in(db, TaskState::open, {.agent = agent, .limit = -1})) {
      if (!routing::SessionKey(task.session).agent().empty() && !inbox_.has_open(task.session))
        found.push_back(std::move(task));
    }
  }
  return found;
}

void Orphans::stall(store::Transaction& tx, TaskRecord task, std::string_view unread, queue::Outgoing* reply) {
  const std::string why = phrases::agent_removed(task.agent);
  const bool is_news = task.state != TaskState::stalled || task.note != why;
  if (is_news) tasks_.stall(tx, task, why);
  const chat::Language in = work::language_of(tx.db(), task.work);
  const auto tell = [&](const chat::Address& to, std::string_view more) {
    const std::string text = phrases::task_orphaned(in, task.title, phrases::retell(in, why), task.id, more);
    if (reply != nullptr && !reply->text.empty() && same_place(to, reply->to)) {
      reply->text = trim(text);
    } else {
      outbox_.add(tx, {.key = "orphan:" + random_id(), .to = to, .text = std::string(trim(text)), .notice = true});
    }
  };
  if (!task.thread.conversation.empty() && (is_news || !unread.empty())) tell(task.thread, unread);
  const auto above = work::above_session(tx.db(), task.session);
  if (!is_news || above.empty()) return;
  const chat::Address& asked_in = above.back().thread;
  if (!asked_in.conversation.empty() && !same_place(asked_in, task.thread)) tell(asked_in, "");
}

void Orphans::turn_failed(store::Transaction& tx, const agent::Turn& turn, queue::Outgoing& reply) {
  // Work that was stopped is not missed.
  if (turn.first().ending == queue::Ending::stopped) return;
  stall(tx, task_of(tx, turn), unread_in(turn.first(), work::language_of(tx.db(), turn.first().work)), &reply);
}

}  // namespace crewd::crew
