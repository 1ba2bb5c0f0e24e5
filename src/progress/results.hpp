// Results: the agent that was asked hands over the result. What it names by a path is attached, and what it leaves
// out when the work ends is made up from what its delegates gave. Use from the event loop only.
#pragma once

#include "crewd/agent/turn.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/progress/outline.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::progress {

/// For a reply to whoever asked for the work.
void attach_named_files(const agent::Turn& turn, agent::Outcome& outcome);
/// Remembers the files that a delegate's turn has attached, or has named in its closeout.
void note_made_files(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome,
                     const crew::TaskRecord& task);

class Results {
 public:
  Results(const config::Live& config, const chat::History& history, queue::Outbox& outbox, work::Audiences& audiences)
      : config_(config), history_(history), outbox_(outbox), audiences_(audiences) {}

  /// For a request that has ended, with nothing more on its way to the thread.
  void make_up(store::Transaction& tx, const Outline& outline);
  /// The post before an upload has only the name of its file, which is no use if that never comes.
  void say_if_lost(store::Transaction& tx, const queue::OutboxRow& upload);

 private:
  void retell_if_untold(store::Transaction& tx, const work::Work& root, const work::Work& delegation);

  const config::Live& config_;
  const chat::History& history_;
  queue::Outbox& outbox_;
  work::Audiences& audiences_;
};

}  // namespace crewd::progress
