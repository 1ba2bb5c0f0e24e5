// crewd board: the verbs that only read
#include "crewd/board/briefing.hpp"
#include "crewd/board/json.hpp"
#include "crewd/board/records.hpp"

#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

using BoardRows = Result<Json>;

/// The JSON is the entities' own. The table has these of their fields, with ids cut to their short form.
Outcome print_board_rows(const Call& call, std::initializer_list<const char*> fields, std::string when_empty,
                         const std::function<BoardRows(store::Database&)>& read) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  const BoardRows rows = read(**db);
  if (!rows) return std::unexpected(rows.error());
  if (call.has("--json")) {
    answer_json(call, *rows);
    return {};
  }
  Listing listing{.when_empty = std::move(when_empty)};
  for (const char* field : fields) listing.columns.push_back({field, replace_all(field, "_", " ")});
  for (const Json& row : *rows) {
    auto& cells = listing.rows.emplace_back();
    for (const std::string_view field : fields) {
      const std::string& text = text_at(row, field);
      const auto agent = field.contains("agent") ? board::find_member(**db, text) : std::nullopt;
      if (agent) {
        cells.emplace_back(agent->outside ? agent->name : agent->id);
      } else {
        cells.emplace_back(field == "id" || field.ends_with("task_id") ? Json(text.substr(0, 6)) : member(row, field));
      }
    }
  }
  print_listing(call, listing);
  return {};
}

template <class Enum>
Result<std::optional<Enum>> board_filter(const Call& call, std::string_view option) {
  if (!call.has(option)) return std::nullopt;
  return board::named<Enum>(option, call.text(option));
}

/// The whole id; empty when the option was not given.
template <class T>
Result<std::string> whole_id(const Call& call, std::string_view option, Result<T> found) {
  if (!call.has(option)) return "";
  if (!found) return std::unexpected(found.error());
  return found->id;
}

Result<std::string> chosen_sub_task(const Call& call, store::Database& db) {
  return whole_id(call, "--sub-task", board::sub_task_called(db, call.text("--sub-task")));
}

board::Window window_of(const Call& call) { return {.limit = row_limit(call), .offset = row_offset(call)}; }

Outcome list_board_tasks(const Call& call) {
  const auto read = [&](store::Database& db) -> BoardRows {
    if (call.has("--id")) {
      const auto task = board::task_called(db, call.text("--id"));
      if (!task) return std::unexpected(task.error());
      return Json::array({Json(*task)});
    }
    const auto status = board_filter<board::TaskStatus>(call, "--status");
    if (!status) return std::unexpected(status.error());
    return Json(board::list_tasks(db, *status, window_of(call)).items);
  };
  return print_board_rows(call, {"id", "status", "type", "round", "updated_at", "name"},
                          "No tasks. `crewd board add NAME` creates one.", read);
}

/// Each with what it waits for, under "after".
Json with_inputs(store::Database& db, const std::vector<board::SubTask>& subs) {
  Json rows = Json::array();
  for (const board::SubTask& sub : subs) {
    Json& after = rows.emplace_back(sub)["after"] = Json::array();
    for (const board::SubTask& input : board::inputs_of(db, sub.id)) {
      after.push_back({{"id", input.id}, {"name", input.name}, {"status", board::name(input.status)}});
    }
  }
  return rows;
}

Outcome list_board_sub_tasks(const Call& call) {
  const auto read = [&](store::Database& db) -> BoardRows {
    if (call.has("--id")) {
      const auto sub = board::sub_task_called(db, call.text("--id"));
      if (!sub) return std::unexpected(sub.error());
      return with_inputs(db, {*sub});
    }
    const auto status = board_filter<board::Status>(call, "--status");
    if (!status) return std::unexpected(status.error());
    const auto task = whole_id(call, "--task", board::task_called(db, call.text("--task")));
    if (!task) return std::unexpected(task.error());
    return with_inputs(db, board::list_sub_tasks(db, {.task = *task, .status = *status}, window_of(call)).items);
  };
  return print_board_rows(call, {"id", "task_id", "round", "status", "assigned_agent", "updated_at", "name"},
                          "No sub-tasks.", read);
}

Outcome list_board_reviews(const Call& call) {
  const auto read = [&](store::Database& db) -> BoardRows {
    const auto sub = chosen_sub_task(call, db);
    if (!sub) return std::unexpected(sub.error());
    return Json(board::list_reviews(db, *sub, {.limit = row_limit(call)}).items);
  };
  return print_board_rows(call, {"created_at", "sub_task_id", "reviewer_agent", "result", "score", "issues"},
                          "No reviews.", read);
}

Outcome list_board_logs(const Call& call) {
  const auto read = [&](store::Database& db) -> BoardRows {
    const auto sub = chosen_sub_task(call, db);
    if (!sub) return std::unexpected(sub.error());
    const auto action = board_filter<board::LogAction>(call, "--action");
    if (!action) return std::unexpected(action.error());
    return Json(board::list_logs(db, {.sub_task = *sub, .action = *action}, row_limit(call)));
  };
  return print_board_rows(call, {"created_at", "agent_id", "action", "sub_task_id", "summary"}, "No logs.", read);
}

Outcome list_board_findings(const Call& call) {
  return print_board_rows(
      call, {"created_at", "status", "severity", "type", "sub_task_id", "description"}, "Patrol has found nothing.",
      [&](store::Database& db) { return Json(board::list_findings(db, call.has("--open"), row_limit(call))); });
}

Outcome list_board_members(const Call& call) {
  const auto read = [](store::Database& db) {
    Json rows = Json::array();
    for (const board::Member& each : board::leaderboard(db)) rows.emplace_back(each)["outside"] = each.outside;
    return rows;
  };
  return print_board_rows(call, {"name", "role", "total_score", "status", "description"},
                          "No members yet. They join when the gateway starts with board.members in crewd.json.", read);
}

Outcome list_board_points(const Call& call) {
  const auto read = [&](store::Database& db) -> BoardRows {
    const auto found = board::find_member(db, call.text("member"));
    if (!found) return fail(R"(There is no member "{}". `crewd board members` lists them.)", call.text("member"));
    return Json(board::list_rewards(db, found->id, window_of(call)).items);
  };
  return print_board_rows(call, {"created_at", "score_delta", "sub_task_id", "reason"}, "No points yet.", read);
}

/// The whole id of the task or sub-task; empty for the global rule.
Result<std::string> rule_scope(const Call& call, store::Database& db) {
  const std::string id = call.text("--id");
  if (const auto task = board::task_called(db, id)) return whole_id(call, "--id", task);
  return whole_id(call, "--id", board::sub_task_called(db, id));
}

Outcome list_board_rule(const Call& call) {
  const auto read = [&](store::Database& db) -> BoardRows {
    const auto scope = rule_scope(call, db);
    if (!scope) return std::unexpected(scope.error());
    const std::string rule = board::rule_of(db, *scope);
    return rule.empty() ? Json::array() : Json::array({{{"content", rule}}});
  };
  return print_board_rows(call, {"content"}, "There is no such rule. `crewd board set-rule` sets one.", read);
}

Outcome show_board(const Call& call) {
  const auto config = read_config(call);
  if (!config) return std::unexpected(config.error());
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  const std::string id = call.text("id");
  const auto text = board::show(**db, *(*config)->board, id);
  if (!text) return std::unexpected(text.error());
  print(fmt::format(
      "{}\nRules:\n{}\n", *text,
      board::merged_rules(**db, *(*config)->board, board::task_called(**db, id).value_or(board::MainTask{}).id,
                          board::sub_task_called(**db, id).value_or(board::SubTask{}).id)));
  return {};
}

}  // namespace

void add_board_listings(Verbs& verbs) {
  const auto add = [&](const char* name, const char* summary, std::vector<Option> options,
                       Outcome (*run)(const Call&)) {
    options.insert(options.end(), {limit_option(), json_option()});
    verbs.push_back({name, summary, std::move(options), run});
  };
  const Option status{"--status", "Only those in this status", Takes::text};
  const Option sub_task{"--sub-task", "Only this sub-task's", Takes::text};
  verbs.push_back({.name = "board show",
                   .summary = "Describe the board, a task or a sub-task, with its rules",
                   .options = {{"id", "An id, or its first six characters", Takes::text}},
                   .run = show_board});
  const Option id{"--id", "Only the one with this id", Takes::text};
  add("board tasks", "List tasks", {status, id, offset_option()}, list_board_tasks);
  add("board sub-tasks", "List sub-tasks", {status, {"--task", "Only this task's", Takes::text}, id, offset_option()},
      list_board_sub_tasks);
  add("board reviews", "List reviews", {sub_task}, list_board_reviews);
  add("board logs", "List activity logs and reflections", {sub_task, {"--action", "Only this kind", Takes::text}},
      list_board_logs);
  add("board findings", "List what patrol has found", {{"--open", "Only what is unresolved"}}, list_board_findings);
  add("board points", "List what a member has won and lost",
      {{"member", "Its id or name", Takes::text, true}, offset_option()}, list_board_points);
  verbs.push_back({"board rule",
                   "List the global rule, or a task's or sub-task's, as it is stored",
                   {id, json_option()},
                   list_board_rule});
  verbs.push_back({.name = "board members",
                   .summary = "List the team, most points first",
                   .options = {json_option()},
                   .run = list_board_members});
}

}  // namespace crewd::cli
