// Reports: what travels up from a delegated task. Checkpoints are mirrored into the delegator's thread. An outcome
// wakes the delegator, once, and what it says to that stays in its own thread. Use from the event loop only.
#pragma once

#include <string>

#include "crewd/agent/turn.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/work/audience.hpp"
#include "crewd/work/tree.hpp"

#include "links.hpp"

namespace crewd::crew {

/// Whether the words are a question or a report, which a delegator must hear.
[[nodiscard]] bool concerns_delegator(std::string_view words);
/// The words, and what the turn held back that they leave out.
[[nodiscard]] std::string with_unreported(const Link& link, std::string_view words);

class Reports {
 public:
  Reports(const config::Live& config, Tasks& tasks, queue::Inbox& inbox, queue::Outbox& outbox, work::Tree& tree,
          work::Audiences& audiences, queue::Timers& timers);

  /// How a delegate's turn ended.
  struct Ended {
    const agent::Outcome& outcome;
    std::string_view words;
    bool returned = false;  ///< They reach the delegator as the answer to its `sessions_send`.
  };
  void turn_ended(store::Transaction& tx, const agent::Turn& turn, const TaskRecord& task, const Ended& ended);
  /// Keeps something that the turn says ahead of its reply, so that the delegator is woken once, with all of it.
  static void hold(store::Transaction& tx, Link link, std::string_view text);
  /// Someone other than its delegator has cancelled the task.
  void cancelled(store::Transaction& tx, const TaskRecord& task);

 private:
  struct News {
    std::string key;
    std::string headline;
    std::string text;
    int hops = 0;
  };

  void wake_delegator(store::Transaction& tx, const TaskRecord& task, const News& news);
  void mirror(store::Transaction& tx, const TaskRecord& task, const Checkpoint& checkpoint);
  void saved(store::Transaction& tx, const TaskRecord& task);
  void overdue(store::Transaction& tx, TaskRecord task);

  const config::Live& config_;
  Tasks& tasks_;
  queue::Inbox& inbox_;
  queue::Outbox& outbox_;
  work::Tree& tree_;
  work::Audiences& audiences_;
  queue::Timers& timers_;
};

}  // namespace crewd::crew
