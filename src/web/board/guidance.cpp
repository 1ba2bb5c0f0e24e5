// The agent API's routes that tell an agent how to work, and what to work on next.
#include "crewd/board/briefing.hpp"

#include "exchange.hpp"

namespace crewd::web::moss {
namespace {

constexpr std::int64_t latest_client = 2;
constexpr std::int64_t longest_wait_seconds = 300;

/// By role. The crew's prompts will not do: they name actions of the board tool, which the client lacks.
constexpr std::string_view client_guides[]{
    R"(You turn goals into sub-tasks, and get blocked work moving again. You do not do the work.

- `task create NAME --desc TEXT`, with `--type recurring` for work that the board is to repeat.
- `st create TASK NAME --desc TEXT --deliverable TEXT --acceptance TEXT --assign AGENT` for each step. `agents` gives their ids.
- `task status TASK active` once it is split. Nothing starts until then.
- `st list --status blocked`, and `log list --sub-task-id ID` for the cause. Say what to change with `log create plan TEXT --sub-task-id ID`, then `st reassign ID AGENT` or `st cancel ID`.)",
    R"(You do one sub-task at a time, and keep all output in its folder.

- `log mine --action reflection` gives your lessons. If `score logs` has a new deduction, `log create reflection TEXT`.
- `st mine` lists your work. With none, `st available` and `st claim ID`.
- `st start ID`. For rework, first read `review list --sub-task-id ID`.
- `log create delivery TEXT --sub-task-id ID` names the files. Then `st submit ID`.
- If you cannot finish, `log create blocked TEXT --sub-task-id ID` with the problem and what you tried.)",
    R"(You judge submitted work by its files and its acceptance criteria.

- `st list --status review`, `st get ID` and `log list --sub-task-id ID` show it.
- `review create ID approved SCORE --comment TEXT` for a score of 3 to 5.
- `review create ID rejected SCORE --issues TEXT` for 1 or 2, with what would fix each issue.)",
    R"(You look for work that has died. You never assign or do it.

- `st list --status in_progress`, and `log list --sub-task-id ID` for signs of life.
- For dead work, `log create patrol TEXT --sub-task-id ID` with the evidence, then `st block ID`.)"};

Task<net::ServerResponse> get_skill(const Exchange& exchange) {
  const board::Role role = exchange.member.role;
  co_return net::ServerResponse{
      .headers = {{"Content-Type", "text/plain; charset=utf-8"}, {"Cache-Control", "no-store"}},
      .body = fmt::format("---\nname: task-{0}-skill\ndescription: Work as {0} on the task board\n---\n\n"
                          "You reach the board with `python task-cli.py --key {1} COMMAND`. Begin with `rules`, and "
                          "follow them.\n\n{2}\n",
                          board::name(role), bearer_token(exchange.request),
                          client_guides[static_cast<std::size_t>(role)])};
}

/// The client overwrites itself with any body that comes with 200.
Task<net::ServerResponse> get_client(const Exchange& /*exchange*/) {
  co_return refusal(404, "crewd does not serve task-cli.py. Get it from OpenMOSS, and set its address.");
}

Task<net::ServerResponse> get_rules(const Exchange& exchange) {
  const bool outdated = exchange.number("cli_version", 0) < latest_client;
  const std::string instructions =
      outdated ? fmt::format("Get version {} of task-cli.py from OpenMOSS.", latest_client) : "";
  std::string content = board::merged_rules(exchange.db(), *exchange.api.config.get()->board, exchange.text("task_id"),
                                            exchange.text("sub_task_id"));
  if (exchange.text("cli_version").empty()) content += "\n\n---\n\n" + instructions;
  co_return json_response({{"content", content},
                           {"message", "Follow these rules."},
                           {"update_available", outdated},
                           {"latest_version", outdated ? Json(latest_client) : Json()},
                           {"update_instructions", instructions}});
}

/// Agents post for themselves when this is enabled, and here the gateway has posted already.
Task<net::ServerResponse> get_notification(const Exchange& exchange) {
  Json events = Json::array();
  const auto settings = exchange.api.config.get()->board;
  for (const config::BoardEvent event : settings->events) events.push_back(board::name(event));
  co_return json_response({{"enabled", false}, {"channels", Json::array()}, {"events", events}});
}

Json work_json(const Exchange& exchange, const board::Work& work) {
  store::Database& db = exchange.db();
  const auto sub = board::find_sub_task(db, work.sub_task);
  return {
      {"task", board::find_task(db, work.task).value()},
      {"sub_task", sub ? Json(*sub) : Json()},
      {"briefing", board::briefing(db, *exchange.api.config.get()->board, exchange.member, work.task, work.sub_task)}};
}

Task<net::ServerResponse> get_next_work(const Exchange& exchange) {
  Clock& clock = exchange.api.clock;
  const Duration deadline =
      clock.awake() + 1s * std::clamp<std::int64_t>(exchange.number("wait", 30), 0, longest_wait_seconds);
  const std::string_view key = bearer_token(exchange.request);
  for (;;) {
    const auto member = board::member_with_key(exchange.db(), key);
    if (!member || member->standing == board::Standing::disabled)
      co_return refusal(403, "This key has been withdrawn.");
    if (const auto work = board::work_for(exchange.db(), *member)) co_return json_response(work_json(exchange, *work));
    if (clock.awake() >= deadline)
      co_return json_response({{"task", nullptr}, {"sub_task", nullptr}, {"briefing", ""}});
    co_await exchange.api.board.changed().wait_for(clock, deadline - clock.awake());
  }
}

}  // namespace

void add_guidance_routes(Routes& routes, const BoardApi& api) {
  add_member_route(routes, api, "GET", "/agents/me/skill", get_skill);
  add_member_route(routes, api, "GET", "/tools/cli", get_client);
  add_member_route(routes, api, "GET", "/rules", get_rules);
  add_member_route(routes, api, "GET", "/config/notification", get_notification);
  add_member_route(routes, api, "GET", "/work/next", get_next_work);
  const auto health = [](const net::ServerRequest&) -> Result<Json> {
    return Json{{"status", "ok"}, {"service", "crewd"}, {"version", "1"}};
  };
  routes.add({.path = "/api/health", .access = Access::anyone, .handler = reading(health), .refuse = refusal});
}

}  // namespace crewd::web::moss
