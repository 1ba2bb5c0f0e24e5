// What the board keeps. Enumerations are stored as numbers. An empty id refers to nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/ranges.h>

#include "crewd/base/enum_names.hpp"
#include "crewd/base/result.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/message.hpp"
#include "crewd/config/board.hpp"

namespace crewd::board {

using Role = config::BoardRole;
BOOST_DEFINE_ENUM_CLASS(Type, once, recurring)
BOOST_DEFINE_ENUM_CLASS(TaskStatus, planning, active, in_progress, completed, archived, cancelled)
/// The last two are final.
BOOST_DEFINE_ENUM_CLASS(Status, pending, assigned, in_progress, review, rework, blocked, done, cancelled)
BOOST_DEFINE_ENUM_CLASS(Priority, high, medium, low)
BOOST_DEFINE_ENUM_CLASS(Verdict, approved, rejected)
BOOST_DEFINE_ENUM_CLASS(LogAction, coding, delivery, blocked, plan, review, patrol, reflection)
BOOST_DEFINE_ENUM_CLASS(FindingType, timeout, stuck, orphan, rework_overflow, score_drop)
BOOST_DEFINE_ENUM_CLASS(Severity, warning, critical)
BOOST_DEFINE_ENUM_CLASS(Standing, active, disabled)

using crewd::name;

/// The error names `field` and its choices.
template <class Enum>
[[nodiscard]] Result<Enum> named(std::string_view field, std::string_view word) {
  const auto& all = names_of<Enum>;
  const auto found = std::ranges::find(all, lower(trim(word)));
  if (found != all.end()) return static_cast<Enum>(found - all.begin());
  return fail(R"({} cannot be "{}". Use one of: {}.)", field, excerpt(word, 40), fmt::join(all, ", "));
}

/// One of the crew's agents, under its own id, or an outside agent with a key.
struct Member {
  std::string id;
  std::string name;
  Role role = Role::executor;
  std::string description;
  Standing standing = Standing::active;
  bool outside = false;
  std::int64_t score = 0;
  Time created_at;

  [[nodiscard]] bool serves_as(Role wanted) const { return role == wanted && standing == Standing::active; }
};

struct MainTask {
  std::string id;
  std::string name;
  std::string description;
  Type type = Type::once;
  TaskStatus status = TaskStatus::planning;
  std::string folder;  ///< Its name under tasks/.

  /// A cron expression and its time zone; without one, a round follows the last.
  std::string schedule;
  std::string zone;
  int round = 1;
  Time round_started_at;
  std::optional<Time> next_round_at;
  bool by_planner = false;  ///< It came from a board where planners make each round themselves.

  std::int64_t number = 0;  ///< Among the crew's tasks, where it is listed too.
  chat::Address thread;
  bool posting = false;     ///< The root of its thread is still in the outbox.
  bool wants_plan = false;  ///< A planner is to split it.
  std::string trouble;      ///< Why it could not be planned.
  Time created_at;
  Time updated_at;

  [[nodiscard]] bool running() const { return status == TaskStatus::active || status == TaskStatus::in_progress; }
  [[nodiscard]] bool planner_makes_rounds() const { return by_planner && schedule.empty(); }
};

struct Module {
  std::string id;
  std::string task;
  std::string name;
  std::string description;
};

struct SubTask {
  std::string id;
  std::string task;
  std::string module;
  int round = 1;
  std::string name;
  std::string description;
  std::string deliverable;
  std::string acceptance;
  Type type = Type::once;
  Priority priority = Priority::medium;
  std::string folder;  ///< Its path under tasks/.

  Status status = Status::pending;
  /// It has yet to start, its task is running, and its inputs are finished.
  bool ready = false;
  std::string assignee;
  bool chosen = false;  ///< A planner named the assignee, so later rounds keep it.
  std::string session;
  int rework_count = 0;

  /// While it is blocked: why, whether it had been submitted, and whether a person has been called.
  std::string note;
  bool submitted = false;
  bool with_person = false;
  int rescues = 0;  ///< How often a planner has been woken for it.
  int hops = 0;     ///< Wakes between a person, or the start of its round, and its latest assignment.

  Time created_at;
  Time updated_at;
  std::optional<Time> completed_at;

  [[nodiscard]] bool finished() const { return status >= Status::done; }
};

struct Review {
  std::string id;
  std::string sub_task;
  std::string reviewer;
  int round = 1;
  Verdict verdict = Verdict::approved;
  int score = 0;
  std::string issues;
  std::string comment;
  std::string rework_agent;
  Time created_at;
};

struct Reward {
  std::string id;
  std::string member;
  std::string sub_task;
  std::string reason;
  std::int64_t delta = 0;
  Time created_at;
};

struct Log {
  std::string id;
  std::string member;
  std::string sub_task;
  LogAction action = LogAction::coding;
  std::string summary;
  std::string session;
  Time created_at;
};

struct Finding {
  std::string id;
  FindingType type = FindingType::timeout;
  Severity severity = Severity::warning;
  std::string task;
  std::string sub_task;
  std::string member;
  std::string description;
  std::string action_taken;
  Time created_at;
  std::optional<Time> resolved_at;
};

}  // namespace crewd::board
