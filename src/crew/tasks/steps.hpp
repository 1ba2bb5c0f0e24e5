// The steps of a task, taken in one way whether an agent calls a tool or writes a form. Use from the event loop only.
#pragma once

#include <string>

#include "crewd/agent/turn.hpp"
#include "crewd/chat/history.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/forms/tasks.hpp"

namespace crewd::crew {

/// The same thread or top level, on whichever account.
[[nodiscard]] bool same_place(const chat::Address& left, const chat::Address& right);
/// Where the turn's words are posted; empty when they are not.
[[nodiscard]] chat::Address thread_of(const agent::Turn& turn);
/// A task of type Q that is not stored yet.
[[nodiscard]] TaskRecord new_task(Time now, std::string agent, std::string session, chat::Address thread);
/// The turn's task: the one under way, else a new one.
[[nodiscard]] TaskRecord task_of(store::Transaction& tx, const agent::Turn& turn);
/// Takes what the card says. A type is only ever raised, so that no task slips out of what it owes.
void fill_in(TaskRecord& task, const forms::Card& card);
/// The text without its closeout and checkpoint.
[[nodiscard]] std::string without_entries(std::string text);

class Steps {
 public:
  Steps(Tasks& tasks, queue::Outbox& outbox, const chat::History& history)
      : tasks_(tasks), outbox_(outbox), history_(history) {}

  /// Stores the forms in something that the agent is about to post, and takes out those that have appeared there
  /// before. Returns what the thread should be told afterwards; empty for nothing.
  std::string read(store::Transaction& tx, const agent::Turn& turn, const chat::Address& to, std::string& text);
  /// Stores an entry given to a tool, and posts it. False when it is a repeat.
  template <class T>
  bool submit(store::Transaction& tx, const agent::Turn& turn, TaskRecord& task, T entry, const std::string& key);
  /// Posts a form in the turn's thread, if it has one.
  void post(store::Transaction& tx, const agent::Turn& turn, const TaskRecord& task, std::string text, std::string key);
  /// A row that the agent has just written into its TASKS.md is its task's card.
  void read_ledger_edit(store::Transaction& tx, const agent::Turn& turn, std::string_view written);
  /// The turn has done something that needs a closeout.
  void owe_closeout(store::Transaction& tx, TaskRecord task);

 private:
  /// The task, when the text held a new entry.
  template <class T>
  std::optional<TaskRecord> take(store::Transaction& tx, const agent::Turn& turn, const chat::Address& to,
                                 std::optional<forms::Written<T>> written, std::string& text);

  Tasks& tasks_;
  queue::Outbox& outbox_;
  const chat::History& history_;
};

}  // namespace crewd::crew
