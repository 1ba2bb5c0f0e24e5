#include "batch.hpp"

#include <algorithm>

namespace crewd::agent {

namespace {

/// A message that is to be answered under itself, in a DM or in a backlog.
bool may_share_root(const queue::Wake& wake) {
  return (wake.backlog || wake.conversation_kind == chat::Kind::direct) && wake.reply_to.thread == wake.message;
}

/// A DM's top level is one session even where each answer goes under its question. Messages that share a turn there
/// are answered under the first, which a later one may take back. Another sender is owed an answer of their own.
bool answered_in_one_place(const queue::Wake& first, const queue::Wake& later) {
  const auto& [account, conversation, thread] = first.reply_to;
  return later.reply_to.account == account && later.reply_to.conversation == conversation &&
         (later.reply_to.thread == thread ||
          (may_share_root(first) && may_share_root(later) && later.sender == first.sender));
}

/// For two wakes that can share a turn, and are both waiting for one.
bool start_together(const queue::Wake& first, const queue::Wake& later, config::QueueMode mode) {
  if (first.backlog && later.backlog) return true;
  // A question keeps the answer in its own thread if it can: it still steers the turn before any tool runs.
  if (mode == config::QueueMode::steer) return later.reply_to.thread == first.reply_to.thread;
  return mode != config::QueueMode::followup;
}

}  // namespace

bool can_join(const queue::Wake& first, const queue::Wake& later) {
  // A message that wants history is not answered in a turn that has none, nor the other way round.
  return first.policy().join == queue::TurnPolicy::Join::messages && later.kind == queue::WakeKind::message &&
         first.sees_history() && later.sees_history() && answered_in_one_place(first, later) &&
         later.quiet == first.quiet && later.model == first.model;
}

std::vector<queue::Item> next_batch(std::vector<queue::Item> open, config::QueueMode mode) {
  if (open.empty()) return open;
  const queue::Item& first = open.front();
  const auto belongs = [&](const queue::Item& item) {
    if (item.ending != first.ending || item.taken != first.taken) return false;
    return item.taken || (can_join(first, item) && start_together(first, item, mode));
  };
  open.erase(std::find_if_not(open.begin() + 1, open.end(), belongs), open.end());
  return open;
}

std::vector<queue::Item> steering(std::vector<queue::Item> open, const std::vector<queue::Item>& running,
                                  config::QueueMode mode) {
  if (mode != config::QueueMode::steer && mode != config::QueueMode::interrupt) return {};
  std::erase_if(open, [&](const queue::Item& item) { return item.id <= running.back().id; });
  open.erase(std::ranges::find_if_not(open,
                                      [&](const queue::Item& item) {
                                        return item.ending == queue::Ending::open && can_join(running.front(), item);
                                      }),
             open.end());
  return open;
}

}  // namespace crewd::agent
