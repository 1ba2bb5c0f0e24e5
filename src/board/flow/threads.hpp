// A board task's thread in the chat. Use from the event loop only.
#pragma once

#include "crewd/board/entities.hpp"
#include "crewd/phrases/board.hpp"
#include "crewd/queue/outbox.hpp"
#include "crewd/work/audience.hpp"

#include "results.hpp"

namespace crewd::board {

/// Before a task's id, it makes the outbox key of its thread's root.
inline constexpr std::string_view task_prefix = "board-task:";

/// The agent in whose channel tasks are posted.
[[nodiscard]] std::string host_agent(const config::Snapshot& config);

/// That in which it was asked for.
[[nodiscard]] chat::Language language_of(const MainTask& task);

/// Remembers the work that has begun the present round; 0 for its schedule.
void note_who_runs(store::Transaction& tx, const MainTask& task, work::Id asked);

class Threads {
 public:
  Threads(const config::Live& config, queue::Outbox& outbox, work::Audiences& audiences)
      : config_(config), outbox_(outbox), audiences_(audiences) {}

  /// Queues the root of a new task's thread in the planner's channel, on the platform of `near`, or in
  /// `near` itself where that is too private for the channel.
  void open(store::Transaction& tx, MainTask& task, work::Id asked, const chat::Address& near);

  void post(store::Transaction& tx, std::string_view task, std::string text);
  /// The same with a mention of the owners.
  void call(store::Transaction& tx, std::string_view task, std::string_view text);
  /// The end of a round. Its results also go to the thread in which a person asked for the task, or for this round.
  void deliver(store::Transaction& tx, const MainTask& task, std::string_view headline, const Results& results);
  /// As post(), if the settings ask for this event.
  void announce(store::Transaction& tx, std::string_view task, config::BoardEvent event, std::string text);

 private:
  const config::Live& config_;
  queue::Outbox& outbox_;
  work::Audiences& audiences_;
};

}  // namespace crewd::board
