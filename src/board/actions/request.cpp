#include "request.hpp"

#include "crewd/base/secrets.hpp"
#include "crewd/phrases/board.hpp"

namespace crewd::board {
namespace {

template <class T>
Result<T> exactly(const Request& request, std::string_view field, Result<T> found) {
  const bool outside = request.actor.member && request.actor.member->outside;
  if (found && outside && found->id != request.text(field)) return fail("{} must be the whole id.", field);
  return found;
}

}  // namespace

std::string Request::text(std::string_view field) const {
  return mask_secrets(std::string(trim(text_at(arguments, field))));
}

void Request::read(std::string_view field, std::string& target) const {
  if (has(field)) target = text(field);
}

Result<> Request::read_name(std::string& target) const {
  constexpr std::size_t longest_name = 600;
  read("name", target);
  if (target.empty() || target.size() > longest_name || target.contains('\n')) {
    return fail("name must be one line of 1 to {} bytes.", longest_name);
  }
  return {};
}

Result<MainTask> Request::task() const { return exactly(*this, "task_id", task_called(db(), text("task_id"))); }

Result<SubTask> Request::sub_task() const {
  return exactly(*this, "sub_task_id", sub_task_called(db(), text("sub_task_id")));
}

Result<std::string> Request::executor(std::string_view field) const {
  const std::string called = text(field);
  if (called.empty()) return "";
  if (const auto found = find_member(db(), called); found && found->serves_as(Role::executor)) return found->id;
  std::vector<std::string> executors;
  for (const Member& each : leaderboard(db())) {
    if (each.serves_as(Role::executor)) executors.push_back(each.outside ? each.name : each.id);
  }
  return phrases::not_an_executor.error(excerpt(called, 80), executors.empty() ? "none" : join(executors, ", "));
}

Result<> all_of(std::initializer_list<Result<>> steps) {
  for (const Result<>& step : steps) {
    if (!step) return step;
  }
  return {};
}

void log_work(const Request& request, const SubTask& sub, LogAction action, std::string summary) {
  if (summary.empty()) return;
  append(request.tx, Log{.member = request.actor.id(),
                         .sub_task = sub.id,
                         .action = action,
                         .summary = std::move(summary),
                         .session = sub.session});
}

Result<Json> after_move(const Request& request, SubTask& sub, Move move) {
  CREWD_TRY(request.flow.move(request.tx, sub, move));
  return Json(sub);
}

}  // namespace crewd::board
