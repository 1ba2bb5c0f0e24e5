// crewd.json's board.
#include "crewd/base/text.hpp"
#include "crewd/config/board.hpp"

#include "../sections.hpp"

namespace crewd::config {
namespace {

/// `"executor"`, or `{role: "executor", specialisation: "writer"}`.
std::optional<BoardSeat> read_board_seat(const Setting& entry) {
  const bool in_full = entry.is(Node::Kind::object);
  const Setting written = in_full ? entry["role"] : entry;
  if (!written) entry.warn("needs a role: planner, executor, reviewer or patrol.");
  const auto role = written.choice<BoardRole>({{"planner", BoardRole::planner},
                                               {"executor", BoardRole::executor},
                                               {"reviewer", BoardRole::reviewer},
                                               {"patrol", BoardRole::patrol}});
  BoardSeat seat;
  if (in_full) entry["specialisation"].otherwise(entry["specialization"]).read(seat.specialisation);
  if (!role) return std::nullopt;
  seat.role = *role;
  return seat;
}

void read_board_members(const Setting& members, const Snapshot& snapshot, Board& board) {
  for (const Setting& entry : members.members()) {
    if (entry.node().is_comment()) continue;
    const std::string id = lower(trim(entry.key()));
    if (snapshot.find_agent(id) == nullptr) {
      entry.warn("is not an agent of openclaw.json." + entry.suggest(id, snapshot.agent_ids()));
    } else if (const auto seat = read_board_seat(entry)) {
      board.members[id] = *seat;
    }
  }
}

void read_board_minutes(const Setting& setting, Duration& target) {
  constexpr double minutes_in_a_year = 525'600;
  if (const auto minutes = setting.number(0.001, minutes_in_a_year)) {
    target = std::chrono::round<Duration>(std::chrono::duration<double, std::ratio<60>>(*minutes));
  }
}

void read_board_events(const Setting& list, Board& board) {
  if (list) board.events.clear();
  for (const Setting& item : list.items()) {
    const auto event = item.choice<BoardEvent>({{"task_completed", BoardEvent::task_completed},
                                                {"review_rejected", BoardEvent::review_rejected},
                                                {"all_done", BoardEvent::all_done},
                                                {"patrol_alert", BoardEvent::patrol_alert}});
    if (event) board.events.insert(*event);
  }
}

}  // namespace

void read_board(const Sources& sources, Snapshot& snapshot) {
  const Setting section = sources.crewd["board"];
  const Paths& paths = snapshot.paths;
  auto board = std::make_shared<Board>();
  read_board_members(section["members"], snapshot, *board);
  const auto root = section["root"].text();
  board->root = root ? resolve_path(*root, paths.home, paths.config.parent_path()) : paths.state / "board";
  section["project"].read(board->project);
  if (const Setting token = section["registrationToken"]) {
    board->registration_token = sources.secrets.read(token).value_or("");
  }
  section["maxRework"].read(board->max_rework, 1, 100);
  section["subTasksPerAgent"].read(board->sub_tasks_per_agent, 1, 64);
  read_board_minutes(section["minRoundMinutes"], board->between_rounds);
  const Setting patrol = section["patrol"];
  read_board_minutes(patrol["slowMinutes"], board->patience.slow);
  read_board_minutes(patrol["timeoutMinutes"], board->patience.timeout);
  read_board_minutes(patrol["stuckMinutes"], board->patience.stuck);
  read_board_minutes(patrol["orphanMinutes"], board->patience.orphan);
  read_board_events(section["events"], *board);
  snapshot.board = std::move(board);
}

}  // namespace crewd::config
