// Reminders: counts a task's turns, tells its agent what it owes, and asks for that when the task has gone quiet.
// Use from the event loop only.
#pragma once

#include <optional>
#include <string>

#include "crewd/agent/turn.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/queue/timers.hpp"

namespace crewd::crew {

/// When to ask for what the task owes, if it stays quiet from now on.
[[nodiscard]] std::optional<Time> next_reminder(const TaskRecord& task, Time now);
/// For the user turn. Empty for a task that owes nothing.
[[nodiscard]] std::string task_note(const TaskRecord& task, Time now);

class Reminders {
 public:
  Reminders(store::Database& db, Tasks& tasks, queue::Inbox& inbox, queue::Timers& timers);

  /// `words` are the last that the agent said in the turn.
  void turn_ended(store::Transaction& tx, const agent::Turn& turn, queue::Ending ending, std::string_view words,
                  TaskRecord task);

 private:
  void saved(store::Transaction& tx, const TaskRecord& task);
  void schedule(store::Transaction& tx, const TaskRecord& task);
  void remind(store::Transaction& tx, TaskRecord task);

  store::Database& db_;
  Tasks& tasks_;
  queue::Inbox& inbox_;
  queue::Timers& timers_;
};

}  // namespace crewd::crew
