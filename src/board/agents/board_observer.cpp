#include "board_observer.hpp"

#include "crewd/board/briefing.hpp"
#include "crewd/board/prompts.hpp"
#include "crewd/board/records.hpp"
#include "crewd/tools/small_files.hpp"

#include "../flow/folders.hpp"
#include "tool.hpp"

namespace crewd::board {
namespace {

/// The sub-task's own folder, and its inputs'.
std::vector<fs::path> folders_to_read(store::Database& db, const agent::Turn& turn) {
  const auto duty = duty_in(db, turn.session.key);
  const auto sub = duty ? find_sub_task(db, duty->sub_task) : std::nullopt;
  if (!sub) return {};
  std::vector<fs::path> folders{folder_path(*turn.config->board, sub->folder)};
  for (const SubTask& input : inputs_of(db, sub->id)) folders.push_back(folder_path(*turn.config->board, input.folder));
  return folders;
}

}  // namespace

std::string BoardObserver::prompt(const agent::Turn& turn) {
  const config::BoardSeat* seat = seat_in(turn);
  return seat == nullptr ? "" : compose_prompt(*turn.config->board, *seat) + "\n\n";
}

Task<> BoardObserver::prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) {
  const config::BoardSeat* seat = seat_in(turn);
  if (seat == nullptr) co_return;
  if (wake.kind == queue::WakeKind::board && wake.fresh) {
    input.text += "\n\n" + briefing(turn);
    input.text += co_await tools::small_files(db_, turn, folders_to_read(db_, turn));
    co_return;
  }
  // The count of turns includes this one.
  const bool begins = turn.session.turns <= 1 || !wake.sees_history() ||
                      turn.session.context_from == agent::transcript_length(db_, turn.session.id);
  if (seat->role == Role::planner && begins && wake.id == turn.first().id) input.text += "\n" + team_text(db_);
  if (const auto task = wake.message.empty() ? std::nullopt : task_in(db_, wake.reply_to)) {
    input.text += fmt::format("\n\n[This thread's task on the board]\n{}", task_text(db_, *turn.config->board, *task));
  }
}

std::string BoardObserver::briefing(const agent::Turn& turn) {
  const auto duty = duty_in(db_, turn.session.key);
  if (!duty) return {};
  return board::briefing(db_, *turn.config->board, find_member(db_, duty->member).value(), duty->task, duty->sub_task);
}

void BoardObserver::finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) {
  const std::string& session = turn.session.key;
  if (!is_duty_session(session)) return;
  const auto duty = duty_in(db_, session);
  if (!duty) return duties_.close_crew_task(tx, session);
  const bool waits = outcome.ending <= queue::Ending::waiting && crew::expects_wake(db_, session);
  if (!waits && !inbox_.has_open(session)) dispatcher_.left_undone(tx, *duty, turn, outcome);
}

void BoardObserver::open_folders(const agent::Turn& turn, permissions::Boundary& boundary) const {
  const config::BoardSeat* seat = seat_in(turn);
  if (seat == nullptr) return;
  const auto duty = duty_in(db_, turn.session.key);
  const auto task = duty ? find_task(db_, duty->task) : task_in(db_, turn.reply_to());
  if (!task) return;
  const auto open = [&](const std::string& folder, permissions::Access access) {
    // A crash may have come between its commit and its creation, or someone may have tidied it away.
    if (make_folder(*turn.config->board, folder)) boundary.add(folder_path(*turn.config->board, folder), access);
  };
  open(task->folder, seat->role == Role::planner ? permissions::Access::write : permissions::Access::read);
  if (duty && duty->kind == Duty::Kind::execute)
    open(find_sub_task(db_, duty->sub_task).value().folder, permissions::Access::write);
}

}  // namespace crewd::board
