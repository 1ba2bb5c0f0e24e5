// A closeout of signal 2 or 3 is posted in the knowledge officer's channel, and then wakes that agent: once for each
// piece of work, one at a time, and the strongest first. Use from the event loop only.
#pragma once

#include "crewd/crew/tasks.hpp"
#include "crewd/tools/messaging.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::knowledge {

class Distilling {
 public:
  Distilling(const config::Live& config, queue::Inbox& inbox, queue::Outbox& outbox, work::Audiences& audiences,
             crew::Tasks& tasks);

  /// Stops an agent's own copy of a closeout in the officer's channel.
  void posting(store::Transaction& tx, const agent::Turn& turn, tools::Posting& posting) const;
  /// Stops a `sessions_send` that hands the officer a closeout, in whatever words.
  static void handing_off(store::Transaction& tx, const agent::Turn& turn, tools::Handoff& handoff);
  /// The officer's turn for this wake has ended.
  void distilled(store::Transaction& tx, const queue::Wake& wake);

 private:
  void pass_on(store::Transaction& tx, const crew::TaskRecord& task, const crew::Closeout& closeout);
  void posted(store::Transaction& tx, const queue::OutboxRow& row);
  void wake_for_next(store::Transaction& tx);

  const config::Live& config_;
  queue::Inbox& inbox_;
  queue::Outbox& outbox_;
  work::Audiences& audiences_;
};

}  // namespace crewd::knowledge
