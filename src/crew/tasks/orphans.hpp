// Orphans: the work of an agent that is no longer in the config. Each piece becomes a stalled task, which is in the
// decision queue and wakes its delegator, and the person who asked is told. Use from the event loop only.
#pragma once

#include "crewd/agent/turn.hpp"
#include "crewd/crew/tasks.hpp"

namespace crewd::crew {

class Orphans {
 public:
  Orphans(Tasks& tasks, const queue::Inbox& inbox, queue::Outbox& outbox)
      : tasks_(tasks), inbox_(inbox), outbox_(outbox) {}

  /// The open tasks that have no turn coming, and so would never meet turn_failed().
  [[nodiscard]] std::vector<TaskRecord> find(store::Database& db, const config::Snapshot& config) const;
  /// `unread` is what had come for the agent; it is shown in the task's own thread.
  void stall(store::Transaction& tx, TaskRecord task, std::string_view unread = {}, queue::Outgoing* reply = nullptr);
  /// The turn could not run, for want of its agent. The notice for its own thread takes the place of its reply.
  void turn_failed(store::Transaction& tx, const agent::Turn& turn, queue::Outgoing& reply);

 private:
  Tasks& tasks_;
  const queue::Inbox& inbox_;
  queue::Outbox& outbox_;
};

}  // namespace crewd::crew
