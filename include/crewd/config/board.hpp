// The task board's team and limits, from crewd.json.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "crewd/base/clock.hpp"
#include "crewd/base/enum_names.hpp"

namespace crewd::config {

/// Stored as numbers.
enum class BoardRole { planner = 0, executor = 1, reviewer = 2, patrol = 3 };
BOOST_DESCRIBE_ENUM(BoardRole, planner, executor, reviewer, patrol)

BOOST_DEFINE_ENUM_CLASS(BoardEvent, task_completed, review_rejected, all_done, patrol_alert)

struct BoardSeat {
  BoardRole role = BoardRole::executor;
  std::string specialisation;  ///< The name of a prompt file; empty for none.
};

/// How long a sub-task may stay as it is.
struct BoardTimeouts {
  Duration slow = 1h;
  Duration timeout = 2h;
  Duration stuck = 2h;
  Duration orphan = 1h;
};

struct Board {
  std::map<std::string, BoardSeat, std::less<>> members;  ///< By agent id.
  std::filesystem::path root;                             ///< Holds tasks/ and prompts/.
  std::string project = "crewd";
  std::string registration_token;  ///< Empty while outside agents may not register.
  int max_rework = 3;
  int sub_tasks_per_agent = 1;
  Duration between_rounds = 1h;
  BoardTimeouts patience;
  std::set<BoardEvent> events{BoardEvent::task_completed, BoardEvent::review_rejected, BoardEvent::all_done,
                              BoardEvent::patrol_alert};
};

}  // namespace crewd::config
