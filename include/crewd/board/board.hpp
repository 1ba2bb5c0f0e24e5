// The task board, assembled. A change and all that it wakes, posts and schedules commit together, and nothing polls.
// Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/agent/runner.hpp"
#include "crewd/board/actions.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::board {

class Board {
 public:
  struct Needs {
    const config::Live& config;
    store::Writer& writer;
    queue::Inbox& inbox;
    queue::Outbox& outbox;
    work::Tree& tree;
    work::Audiences& audiences;
    queue::Timers& timers;
    agent::Toolbox& tools;
    crew::Tasks& crew_tasks;
  };

  /// Registers its tool, its timers and its followers. Make it after the crew's Protocol.
  explicit Board(const Needs& needs);
  ~Board();

  /// Lets the agents on a task reach its folders.
  void share_folders(permissions::Boundaries& boundaries);
  /// `/board`.
  void add_commands(intake::Commands& commands);
  /// Brings the members into line with the config, at a start or after a reload. It writes only if they differ.
  Task<> follow_config();
  /// Brings forward the rounds that a fast clock has put too far off.
  Task<> follow_clock(Time now);

  /// Checks the actor's role and the arguments, and makes the whole change or none of it.
  Result<Json> perform(store::Transaction& tx, const Actor& actor, std::string_view action, const Json& arguments);
  [[nodiscard]] work::Audiences& audiences();
  /// After each commit that has changed the board.
  [[nodiscard]] Signal& changed();

  [[nodiscard]] agent::TurnObserver& observer();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crewd::board
