// Progress: the thread in which work was asked for tells its whole story. It gets one status message, a call when
// something below cannot go on without the person, and the result. All are derived from the tree of work, by a timer
// that each change to the tree sets, so they cost no model call and outlast a restart. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/agent/turn.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/work/audience.hpp"
#include "crewd/work/tree.hpp"

namespace crewd::progress {

class Progress {
 public:
  struct Needs {
    const config::Live& config;
    store::Database& db;
    const chat::History& history;
    queue::Inbox& inbox;
    queue::Outbox& outbox;
    queue::Timers& timers;
    work::Tree& tree;
    work::Audiences& audiences;
    crew::Tasks& tasks;
  };

  explicit Progress(const Needs& needs);
  ~Progress();

  [[nodiscard]] agent::TurnObserver& observer();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crewd::progress
