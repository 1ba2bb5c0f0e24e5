// The task board.
#include "crewd/base/text.hpp"
#include "crewd/board/json.hpp"
#include "crewd/board/records.hpp"
#include "crewd/listings/definitions.hpp"

namespace crewd::listings {
namespace {

/// An entity's time, which is local already, as other tables show one: "2027-01-02 08:31".
std::string to_the_minute(const std::string& time) { return replace_all(time.substr(0, time.rfind(':')), "T", " "); }

/// The JSON is the entities' own. The table has these of their fields, with ids cut to their short form.
Listing board_rows(store::Database& db, Json records, std::initializer_list<const char*> fields,
                   std::string when_empty) {
  Listing listing{std::move(when_empty)};
  for (const Json& row : records) {
    auto& cells = listing.rows.emplace_back();
    for (const std::string_view field : fields) {
      const std::string& text = text_at(row, field);
      const auto agent = field.contains("agent") ? board::find_member(db, text) : std::nullopt;
      Json shown = field == "id" || field.ends_with("task_id") ? Json(text.substr(0, 6)) : member(row, field);
      if (field.ends_with("_at")) shown = to_the_minute(text);
      if (agent) shown = agent->outside ? agent->name : agent->id;
      cells.emplace_back(std::string(field), replace_all(field, "_", " "), std::move(shown));
    }
  }
  listing.records = std::move(records);
  return listing;
}

template <class Enum>
Result<std::optional<Enum>> board_filter(const Arguments& given, std::string_view option) {
  if (!given.has(option)) return std::nullopt;
  return board::named<Enum>(option, given.text(option));
}

/// The whole id; empty when the option was not given.
template <class T>
Result<std::string> whole_id(const Arguments& given, std::string_view option, Result<T> found) {
  if (!given.has(option)) return "";
  if (!found) return std::unexpected(found.error());
  return found->id;
}

Result<std::string> chosen_sub_task(const Arguments& given, store::Database& db) {
  return whole_id(given, "--sub-task", board::sub_task_called(db, given.text("--sub-task")));
}

board::Window window_of(const Arguments& given) { return {.limit = row_limit(given), .offset = row_offset(given)}; }

/// Each with why it has no plan or cannot go on, under "trouble".
Json with_trouble(const std::vector<board::MainTask>& tasks) {
  Json rows = Json::array();
  for (const board::MainTask& task : tasks) rows.emplace_back(task)["trouble"] = task.trouble;
  return rows;
}

Result<Json> read_board_tasks(store::Database& db, const Arguments& given) {
  if (given.has("--id")) {
    CREWD_TRY(const auto& task, board::task_called(db, given.text("--id")));
    return with_trouble({task});
  }
  CREWD_TRY(const auto& status, board_filter<board::TaskStatus>(given, "--status"));
  return with_trouble(board::list_tasks(db, status, window_of(given)).items);
}

Rows list_board_tasks(store::Database& db, const Arguments& given) {
  CREWD_TRY(auto&& records, read_board_tasks(db, given));
  return board_rows(db, std::move(records), {"id", "status", "type", "round", "updated_at", "name"},
                    "No tasks. `crewd board add NAME` creates one.");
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

Result<Json> read_board_sub_tasks(store::Database& db, const Arguments& given) {
  if (given.has("--id")) {
    CREWD_TRY(const auto& sub, board::sub_task_called(db, given.text("--id")));
    return with_inputs(db, {sub});
  }
  CREWD_TRY(const auto& status, board_filter<board::Status>(given, "--status"));
  CREWD_TRY(const auto& task, whole_id(given, "--task", board::task_called(db, given.text("--task"))));
  return with_inputs(db, board::list_sub_tasks(db, {.task = task, .status = status}, window_of(given)).items);
}

Rows list_board_sub_tasks(store::Database& db, const Arguments& given) {
  CREWD_TRY(auto&& records, read_board_sub_tasks(db, given));
  return board_rows(db, std::move(records),
                    {"id", "task_id", "round", "status", "assigned_agent", "updated_at", "name"}, "No sub-tasks.");
}

Rows list_board_reviews(store::Database& db, const Arguments& given) {
  CREWD_TRY(const auto& sub, chosen_sub_task(given, db));
  return board_rows(db, Json(board::list_reviews(db, sub, {.limit = row_limit(given)}).items),
                    {"created_at", "sub_task_id", "reviewer_agent", "result", "score", "issues"}, "No reviews.");
}

Rows list_board_logs(store::Database& db, const Arguments& given) {
  CREWD_TRY(const auto& sub, chosen_sub_task(given, db));
  CREWD_TRY(const auto& action, board_filter<board::LogAction>(given, "--action"));
  return board_rows(db, Json(board::list_logs(db, {.sub_task = sub, .action = action}, row_limit(given))),
                    {"created_at", "agent_id", "action", "sub_task_id", "summary"}, "No logs.");
}

Rows list_board_findings(store::Database& db, const Arguments& given) {
  return board_rows(db, board::list_findings(db, given.has("--open"), row_limit(given)),
                    {"created_at", "status", "severity", "type", "sub_task_id", "description"},
                    "Patrol has found nothing.");
}

Rows list_board_members(store::Database& db, const Arguments& /*given*/) {
  Json rows = Json::array();
  for (const board::Member& each : board::leaderboard(db)) rows.emplace_back(each)["outside"] = each.outside;
  return board_rows(db, rows, {"name", "role", "total_score", "status", "description"},
                    "No members yet. They join when the gateway starts with board.members in crewd.json.");
}

Rows list_board_points(store::Database& db, const Arguments& given) {
  const auto found = board::find_member(db, given.text("member"));
  if (!found) return fail(R"(There is no member "{}". `crewd board members` lists them.)", given.text("member"));
  return board_rows(db, Json(board::list_rewards(db, found->id, window_of(given)).items),
                    {"created_at", "score_delta", "sub_task_id", "reason"}, "No points yet.");
}

/// The whole id of the task or sub-task; empty for the global rule.
Result<std::string> rule_scope(const Arguments& given, store::Database& db) {
  const std::string id = given.text("--id");
  if (const auto task = board::task_called(db, id)) return whole_id(given, "--id", task);
  return whole_id(given, "--id", board::sub_task_called(db, id));
}

Rows list_board_rule(store::Database& db, const Arguments& given) {
  CREWD_TRY(const auto& scope, rule_scope(given, db));
  const std::string rule = board::rule_of(db, scope);
  return board_rows(db, rule.empty() ? Json::array() : Json::array({{{"content", rule}}}), {"content"},
                    "There is no such rule. `crewd board set-rule` sets one.");
}

Option board_status_option() { return {"--status", "Only those in this status", Takes::text}; }
Option board_id_option() { return {"--id", "Only the one with this id", Takes::text}; }
Option sub_task_option() { return {"--sub-task", "Only this sub-task's", Takes::text}; }

}  // namespace

Definition board_tasks() {
  return {"board tasks",
          "List tasks",
          {board_status_option(), board_id_option(), offset_option(), limit_option()},
          list_board_tasks};
}

Definition board_sub_tasks() {
  return {"board sub-tasks",
          "List sub-tasks",
          {board_status_option(),
           {"--task", "Only this task's", Takes::text},
           board_id_option(),
           offset_option(),
           limit_option()},
          list_board_sub_tasks};
}

Definition board_reviews() {
  return {"board reviews", "List reviews", {sub_task_option(), limit_option()}, list_board_reviews};
}

Definition board_logs() {
  return {"board logs",
          "List activity logs and reflections",
          {sub_task_option(), {"--action", "Only this kind", Takes::text}, limit_option()},
          list_board_logs};
}

Definition board_findings() {
  return {"board findings",
          "List what patrol has found",
          {{"--open", "Only what is unresolved"}, limit_option()},
          list_board_findings};
}

Definition board_points() {
  return {"board points",
          "List what a member has won and lost",
          {{"member", "Its id or name", Takes::text, true}, offset_option(), limit_option()},
          list_board_points};
}

Definition board_rule() {
  return {"board rule",
          "List the global rule, or a task's or sub-task's, as it is stored",
          {board_id_option()},
          list_board_rule};
}

Definition board_members() { return {"board members", "List the team, most points first", {}, list_board_members}; }

}  // namespace crewd::listings
