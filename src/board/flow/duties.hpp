// A duty is one piece of board work that one of the crew's agents has been woken for, in a session of its own. It is a
// child of its task in the tree of work, and open until the task has moved on. Use from the event loop only.
#pragma once

#include "crewd/agent/runner.hpp"
#include "crewd/board/entities.hpp"
#include "crewd/crew/tasks.hpp"

namespace crewd::board {

/// Before a task's id, it makes its name in the tree of work.
inline constexpr std::string_view work_prefix = "board:";

struct Duty {
  /// Stored as numbers. The first four are done with the tool, the others by replying.
  enum class Kind { plan, execute, review, rescue, reflect, inspect };

  std::string session;
  std::string member;
  Kind kind = Kind::execute;
  std::string task;
  std::string sub_task;
  bool reminded = false;
  bool ended = false;  ///< It waits for retire().
  work::Id work = 0;
};

[[nodiscard]] bool is_duty_session(std::string_view session);
[[nodiscard]] std::optional<Duty> duty_in(store::Database& db, std::string_view session);
/// No more than the agents have in hand.
[[nodiscard]] std::vector<Duty> open_duties(store::Database& db);
/// The members whom the board wakes for this role, most points first.
[[nodiscard]] std::vector<Member> crew_members(store::Database& db, const config::Snapshot& config, Role role);

class Duties {
 public:
  Duties(const config::Live& config, queue::Inbox& inbox, work::Tree& tree, crew::Tasks& crew_tasks)
      : config_(config), inbox_(inbox), tree_(tree), crew_tasks_(crew_tasks) {}

  /// Wakes a member of crew_members() in a new session, which is returned.
  std::string give(store::Transaction& tx, Duty duty, std::string text, int hops = 0);
  /// Wakes it again in the same session.
  void remind(store::Transaction& tx, Duty duty, std::string text, int hops);

  /// From now on, the task is also done for the requests behind `other`. So is the member's reflection.
  static void share(store::Transaction& tx, work::Id other, const std::string& task, std::string_view member);
  /// The task has been saved: if it is cancelled, so is all the work beneath it.
  void follow(store::Transaction& tx, const MainTask& task);

  /// These mark duties as over, for retire().
  static void end(store::Transaction& tx, Duty duty);
  static void end_for_sub_task(store::Transaction& tx, std::string_view sub_task);
  static void end_planning(store::Transaction& tx, std::string_view task);
  /// Cancels the duties that are over, with all beneath them, except that of `acting_session`, which is ending itself.
  void retire(store::Transaction& tx, std::string_view acting_session);
  /// The board's own record stands in for the closeout that the session's crew task would be reminded of.
  void close_crew_task(store::Transaction& tx, std::string_view session);

 private:
  void wake(store::Transaction& tx, const Duty& duty, std::string text, int hops);

  const config::Live& config_;
  queue::Inbox& inbox_;
  work::Tree& tree_;
  crew::Tasks& crew_tasks_;
};

}  // namespace crewd::board
