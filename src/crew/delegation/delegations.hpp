// Delegations: handing a task to another agent, in a thread of its own. Use from the event loop only.
#pragma once

#include <optional>
#include <string>

#include "crewd/agent/runner.hpp"
#include "crewd/agent/tool.hpp"
#include "crewd/forms/tasks.hpp"

#include "links.hpp"

namespace crewd::crew {

struct Packet {
  forms::Card card;  ///< `owner` names the target.
  /// The anchor, when the delegator wrote it itself.
  std::string anchor;
  std::string context;
  std::optional<Duration> time_allowed;
};

class Delegations {
 public:
  Delegations(const config::Live& config, Tasks& tasks, queue::Inbox& inbox, queue::Outbox& outbox, work::Tree& tree,
              work::Audiences& audiences);

  /// The target, if the turn may hand work to it: the role matrix, hops, cycles, depth and breadth.
  [[nodiscard]] Result<const config::Agent*> permit(store::Database& db, const agent::Turn& turn,
                                                    std::string_view target) const;
  /// Queues the anchor. The target starts in its thread once it is posted.
  Result<TaskRecord> start(store::Transaction& tx, const agent::Turn& turn, Packet packet);
  /// Links the work that the turn is starting by other means, under an anchor that it has posted.
  Result<> adopt(store::Transaction& tx, const agent::Turn& turn, const queue::Wake& wake, const forms::Card& card);
  /// What the turn's session has handed over under this TID, or else under this title and still open.
  [[nodiscard]] static std::optional<TaskRecord> handed_over(store::Database& db, const agent::Turn& turn,
                                                             const forms::Card& card);
  /// Answers a delegate or asks it for more, in its thread. A closed task opens again; a cancelled one does not.
  Result<> follow_up(store::Transaction& tx, const agent::Turn& turn, TaskRecord task, const std::string& key,
                     const std::string& text);
  /// Whether what has been said in its thread may pass to the turn.
  Result<> may_read(store::Transaction& tx, const agent::Turn& turn, const TaskRecord& task) const;
  /// Ends a delegated task, and all the work beneath it.
  void cancel(store::Transaction& tx, const TaskRecord& task, std::string_view why);
  /// Whether the role matrix lets the agent hand work to anyone at all.
  [[nodiscard]] bool has_anyone_to_ask(const agent::Turn& turn) const;

 private:
  Result<TaskRecord> link(store::Transaction& tx, const agent::Turn& turn, TaskRecord task, const Packet& packet);
  void posted(store::Transaction& tx, const queue::OutboxRow& row);

  const config::Live& config_;
  Tasks& tasks_;
  queue::Inbox& inbox_;
  queue::Outbox& outbox_;
  work::Tree& tree_;
  work::Audiences& audiences_;
};

[[nodiscard]] agent::StoreTool make_delegate_tool(Delegations& delegations);

}  // namespace crewd::crew
