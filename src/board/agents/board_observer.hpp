// BoardObserver: the board's part in its members' turns. It briefs them, opens their folders, and sees how they end.
// Use from the event loop only.
#pragma once

#include "crewd/permissions/boundary.hpp"

#include "../flow/dispatcher.hpp"

namespace crewd::board {

class BoardObserver final : public agent::TurnObserver {
 public:
  BoardObserver(store::Database& db, const queue::Inbox& inbox, Duties& duties, Dispatcher& dispatcher)
      : db_(db), inbox_(inbox), duties_(duties), dispatcher_(dispatcher) {}

  std::string prompt(const agent::Turn& turn) override;
  Task<> prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) override;
  [[nodiscard]] std::string briefing(const agent::Turn& turn) override;
  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override;

  /// Everyone on a task reads its folder. An executor writes in its sub-task's, and a planner anywhere in it.
  void open_folders(const agent::Turn& turn, permissions::Boundary& boundary) const;

 private:
  store::Database& db_;
  const queue::Inbox& inbox_;
  Duties& duties_;
  Dispatcher& dispatcher_;
};

}  // namespace crewd::board
