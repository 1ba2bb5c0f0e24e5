// Flow: every change to a task or a sub-task, with all that follows from it in the same transaction. It does not ask
// who makes the change, and leaves waking to the Dispatcher. Use from the event loop only.
#pragma once

#include "crewd/queue/timers.hpp"

#include "duties.hpp"
#include "machine.hpp"
#include "threads.hpp"

namespace crewd::board {

/// The timer's key is the task's id.
inline constexpr const char* round_timer = "board.round";
/// The timer's key is the sub-task's id, and its data how many milliseconds it will then have waited.
inline constexpr const char* patrol_timer = "board.patrol";
/// The timer's key is the id of a task that has come from another board.
inline constexpr const char* arrival_timer = "board.arrival";

[[nodiscard]] bool may_start(store::Database& db, const SubTask& sub, const MainTask& task);

class Flow {
 public:
  Flow(const config::Live& config, queue::Timers& timers, Threads& threads, Duties& duties)
      : config_(config), timers_(timers), threads_(threads), duties_(duties) {}

  /// Gives a new task its id, folder and thread, and its place in the tree beneath `parent`.
  Result<> create(store::Transaction& tx, MainTask& task, const chat::Address& near, work::Id asked, work::Id parent);
  /// Gives a task from another board its thread and folders, and has patrol watch it from now.
  void take_up(store::Transaction& tx, MainTask task);
  void save(store::Transaction& tx, MainTask& task);
  /// Going back to planning pauses a task; cancelling it cancels its open sub-tasks.
  Result<> set_status(store::Transaction& tx, MainTask& task, TaskStatus status);
  /// Ends a round that has nothing open: the task is completed, or its next round is scheduled.
  void finish_round(store::Transaction& tx, MainTask task);
  /// The tasks whose next round a fast clock has put too far off, each with the time that it should have.
  [[nodiscard]] std::vector<MainTask> misplanned(store::Database& db, Time now) const;
  /// Starts the next round, on time or early, with a copy of each recurring sub-task of the last.
  void start_round(store::Transaction& tx, MainTask task, work::Id asked = 0);

  /// Gives a new sub-task its id and folder, in the task's current round. A completed task opens again.
  void add(store::Transaction& tx, MainTask& task, SubTask& sub);
  /// Refuses a cycle.
  Result<> set_inputs(store::Transaction& tx, SubTask& sub, std::span<const std::string> inputs);
  /// Stores `sub`, with whatever else the caller has changed in it, in its new status.
  Result<> move(store::Transaction& tx, SubTask& sub, Move move);
  Result<> block(store::Transaction& tx, SubTask& sub, std::string why);
  /// For a blocked sub-task that no planner will take up.
  void call_person(store::Transaction& tx, SubTask& sub);
  /// Approves or rejects. Too much rework blocks the sub-task.
  Result<> judge(store::Transaction& tx, SubTask& sub, const Review& review);

  /// A deduction wakes one of the crew's agents to reflect.
  Reward award(store::Transaction& tx, Reward reward, int hops);
  /// Blocks the work of a member that has left its role, and what only it could have reviewed.
  void relieve(store::Transaction& tx, const Member& member);

  /// The sub-task has stayed as it is for this long.
  void check(store::Transaction& tx, SubTask sub, Duration waited);

 private:
  void record(store::Transaction& tx, SubTask& sub, const MainTask& task);
  void refresh(store::Transaction& tx, SubTask& sub, const MainTask& task);
  void pass_on(store::Transaction& tx, const SubTask& finished, const MainTask& task);
  void make_folder_later(store::Transaction& tx, std::string folder);
  [[nodiscard]] bool is_queued(store::Database& db, const SubTask& sub) const;

  // Patrol. Each sub-task that could go wrong has one timer, so an idle board has none and nothing is scanned.
  /// Sets the timer for the next check of a sub-task that has been as it is for this long.
  void watch(store::Transaction& tx, const SubTask& sub, Duration waited = {});
  /// The sub-task has moved, so what was found about it is over.
  void resolve(store::Transaction& tx, const SubTask& sub);
  /// Records it and alerts the thread. A warning also wakes the patrol agent; what is critical goes to the planner.
  void report(store::Transaction& tx, Finding finding);
  /// Looks at a member's latest points.
  void check_score(store::Transaction& tx, const Member& member, std::string_view task);

  const config::Live& config_;
  queue::Timers& timers_;
  Threads& threads_;
  Duties& duties_;
};

}  // namespace crewd::board
