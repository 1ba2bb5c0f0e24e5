// The agent API's routes that only read.
#include "pages.hpp"

namespace crewd::web::moss {
namespace {

using Response = net::ServerResponse;

/// Empty when the query has none. A word that names nothing matches nothing, which is a failure here.
template <class Enum>
Result<std::optional<Enum>> filter_by(const Exchange& exchange, std::string_view field) {
  if (exchange.text(field).empty()) return std::nullopt;
  CREWD_TRY(const auto& value, board::named<Enum>(field, exchange.text(field)));
  return value;
}

template <class T>
Response one_or_404(const std::optional<T>& found, std::string_view what) {
  return found ? json_response(Json(*found)) : refusal(404, fmt::format("There is no such {}.", what));
}

Response get_agents(const Exchange& exchange) {
  const auto differs = [&](const char* field, std::string_view value) {
    return !exchange.text(field).empty() && exchange.text(field) != value;
  };
  auto members = board::leaderboard(exchange.db());
  std::erase_if(members, [&](const board::Member& each) {
    return differs("role", board::name(each.role)) || differs("status", board::name(each.standing));
  });
  return json_response(Json(members));
}

Response get_tasks(const Exchange& exchange) {
  const auto status = filter_by<board::TaskStatus>(exchange, "status");
  if (!status) return empty_page(exchange);
  return page(exchange, [status = *status](store::Database& db, board::Window window) {
    return board::list_tasks(db, status, window);
  });
}

Response get_task(const Exchange& exchange) {
  return one_or_404(board::find_task(exchange.db(), exchange.text("task_id")), "task");
}

Response get_modules(const Exchange& exchange) {
  return json_response(Json(board::modules_of(exchange.db(), exchange.text("task_id"))));
}

Response sub_tasks_page(const Exchange& exchange, board::SubTaskFilter filter) {
  const auto status = filter_by<board::Status>(exchange, "status");
  if (!status) return empty_page(exchange);
  if (!filter.status) filter.status = *status;
  return page(exchange, [filter](store::Database& db, board::Window window) {
    return board::list_sub_tasks(db, filter, window);
  });
}

Response get_sub_tasks(const Exchange& exchange) {
  return sub_tasks_page(exchange, {.task = exchange.text("task_id"), .module = exchange.text("module_id")});
}

Response get_mine(const Exchange& exchange) { return sub_tasks_page(exchange, {.assignee = exchange.member.id}); }

Response get_available(const Exchange& exchange) {
  return sub_tasks_page(exchange, {.status = board::Status::pending, .ready_only = true});
}

Response get_latest(const Exchange& exchange) {
  if (exchange.text("task_id").empty()) return invalid("query", {{"task_id", true, "task_id is required."}});
  return one_or_404(board::latest_sub_task(exchange.db(), exchange.text("task_id"), exchange.member.id), "sub-task");
}

Response get_sub_task(const Exchange& exchange) {
  return one_or_404(board::find_sub_task(exchange.db(), exchange.text("sub_task_id")), "sub-task");
}

Response get_reviews(const Exchange& exchange) {
  return page(exchange, [sub = exchange.text("sub_task_id")](store::Database& db, board::Window window) {
    return board::list_reviews(db, sub, window);
  });
}

Response get_review(const Exchange& exchange) {
  return one_or_404(board::find_review(exchange.db(), exchange.text("id")), "review");
}

Response get_own_score(const Exchange& exchange) {
  const board::Member& member = exchange.member;
  const board::Tally tally = board::tally_of(exchange.db(), member);
  return json_response({{"agent_id", member.id},
                        {"agent_name", member.name},
                        {"total_score", member.score},
                        {"rank", tally.rank},
                        {"total_agents", tally.members},
                        {"reward_count", tally.rewards},
                        {"penalty_count", tally.penalties},
                        {"total_records", tally.rewards + tally.penalties}});
}

Response get_rewards(const Exchange& exchange) {
  const std::string id = exchange.text("agent_id");
  return page(exchange, [member = id == "me" ? exchange.member.id : id](store::Database& db, board::Window window) {
    return board::list_rewards(db, member, window);
  });
}

Response get_leaderboard(const Exchange& exchange) {
  Json rows = Json::array();
  for (const board::Member& member : board::leaderboard(exchange.db())) {
    rows.push_back({{"rank", rows.size() + 1},
                    {"agent_id", member.id},
                    {"agent_name", member.name},
                    {"role", board::name(member.role)},
                    {"total_score", member.score}});
  }
  return json_response(rows);
}

Response logs_list(const Exchange& exchange, board::LogFilter filter) {
  constexpr std::int64_t usual_limit = 20;
  const auto action = filter_by<board::LogAction>(exchange, "action");
  if (!action) return json_response(Json::array());
  filter.action = *action;
  filter.since = exchange.api.clock.now() - 24h * std::clamp<std::int64_t>(exchange.number("days", 7), 1, 60);
  const std::int64_t limit = exchange.number("limit", 0);
  return json_response(Json(
      board::list_logs(exchange.db(), filter, limit == 0 ? usual_limit : std::clamp<std::int64_t>(limit, 1, 500))));
}

Response get_logs(const Exchange& exchange) {
  return logs_list(exchange, {.member = exchange.text("agent_id"), .sub_task = exchange.text("sub_task_id")});
}

Response get_own_logs(const Exchange& exchange) { return logs_list(exchange, {.member = exchange.member.id}); }

/// The first that matches serves the request.
constexpr std::pair<const char*, Response (*)(const Exchange&)> reading_routes[]{
    {"/agents", get_agents},
    {"/tasks", get_tasks},
    {"/tasks/{task_id}", get_task},
    {"/tasks/{task_id}/modules", get_modules},
    {"/sub-tasks", get_sub_tasks},
    {"/sub-tasks/mine", get_mine},
    {"/sub-tasks/available", get_available},
    {"/sub-tasks/latest", get_latest},
    {"/sub-tasks/{sub_task_id}", get_sub_task},
    {"/review-records", get_reviews},
    {"/review-records/{id}", get_review},
    {"/scores/me", get_own_score},
    {"/scores/leaderboard", get_leaderboard},
    {"/scores/{agent_id}/logs", get_rewards},
    {"/logs", get_logs},
    {"/logs/mine", get_own_logs},
};

}  // namespace

void add_reading_routes(Routes& routes, const BoardApi& api) {
  for (const auto& [path, read] : reading_routes) {
    add_member_route(routes, api, "GET", path,
                     [read](const Exchange& exchange) -> Task<Response> { co_return read(exchange); });
  }
}

}  // namespace crewd::web::moss
