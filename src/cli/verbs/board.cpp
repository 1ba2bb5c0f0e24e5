// crewd board: the verbs that change the board, each one of its actions
#include "crewd/board/actions.hpp"
#include "crewd/board/briefing.hpp"
#include "crewd/board/records.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {

namespace {

/// Each option that was given, under its own name: `--score-delta` becomes `score_delta`.
Result<Json, Exit> board_arguments(const Call& call) {
  Json arguments = Json::object();
  for (const auto& [option, values] : call.values) {
    const std::string field = replace_all(option.substr(option.find_first_not_of('-')), "-", "_");
    if (field == "after") {
      arguments[field] = values;
    } else if (field == "score" || field == "score_delta") {
      const auto number = to_integer(call.text(option));
      arguments[field] = number ? Json(*number) : Json(call.text(option));
    } else if (field != "id") {
      arguments[field] = call.text(option);
    } else {
      CREWD_TRY(const auto& db, read_database(call));
      arguments[board::id_field(*db, call.text(option))] = call.text(option);
    }
  }
  return arguments;
}

Task<Outcome> act_on_board(const Call& call, std::string action) {
  CREWD_CO_TRY(const auto& arguments, board_arguments(call));
  const Json body{{"action", action}, {"arguments", arguments}};
  CREWD_CO_TRY(const auto& done, co_await change_state(call, "board/act", body));
  if (call.has("--json")) {
    print_json(done);
  } else if (done.contains("api_key")) {
    print(fmt::format("{}\n{}\n", text_at(done, "api_key"), text_at(done, "message")));
  } else if (done.contains("status")) {
    print(fmt::format("{} \"{}\" is {}.\n", text_at(done, "id"), text_at(done, "name"), text_at(done, "status")));
  } else {
    print("Recorded.\n");
  }
  co_return Outcome();
}

Option needed(std::string name, std::string help) { return {std::move(name), std::move(help), Takes::text, true}; }
Option optional_text(std::string name, std::string help) { return {std::move(name), std::move(help), Takes::text}; }

void add_board_verb(Verbs& verbs, std::string_view name, std::string summary, std::vector<Option> options,
                    Task<Outcome> (*run)(const Call&)) {
  options.push_back({"--json", "Print the result as JSON"});
  verbs.push_back({fmt::format("board {}", name), std::move(summary), std::move(options), run});
}

void add_planning_verbs(Verbs& verbs) {
  const Option description = optional_text("--description", "What is wanted");
  const Option deliverable = optional_text("--deliverable", "What it must produce");
  const Option acceptance = optional_text("--acceptance", "What the reviewer checks");
  const Option priority = optional_text("--priority", "high, medium or low");
  const Option after{"--after", "The names or ids of the sub-tasks that it waits for", Takes::words};
  add_board_verb(verbs, "add", "Create a task, for the planner to split",
                 {needed("name", "Its name"), description, optional_text("--type", "once or recurring"),
                  optional_text("--schedule", "A cron expression for its later rounds"),
                  optional_text("--timezone", "The schedule's, such as Europe/Berlin")},
                 [](const Call& call) { return act_on_board(call, "create_task"); });
  add_board_verb(verbs, "add-sub-task", "Add a sub-task to a task",
                 {needed("task_id", "The task's id"), needed("name", "Its name"), description, deliverable, acceptance,
                  priority, after, optional_text("--assigned-agent", "An executor; without one, whoever is free")},
                 [](const Call& call) { return act_on_board(call, "add_sub_task"); });
  add_board_verb(verbs, "edit", "Change a sub-task that has not started, or is blocked",
                 {needed("sub_task_id", "Its id"), optional_text("--name", "Its name"), description, deliverable,
                  acceptance, priority, after},
                 [](const Call& call) { return act_on_board(call, "edit"); });
  add_board_verb(verbs, "set-status", "Start, pause, complete or archive a task",
                 {needed("task_id", "Its id"), needed("status", "active, planning (a pause), completed or archived")},
                 [](const Call& call) { return act_on_board(call, "set_status"); });
  add_board_verb(verbs, "set-schedule", "Have a task repeat on a schedule",
                 {needed("task_id", "Its id"), needed("schedule", "A cron expression"),
                  optional_text("--timezone", "The schedule's time zone")},
                 [](const Call& call) { return act_on_board(call, "edit_task"); });
  add_board_verb(verbs, "set-rule", "Set the global rule, or a task's or sub-task's",
                 {needed("content", "The rule; empty removes it"), optional_text("--id", "A task's or sub-task's id")},
                 [](const Call& call) { return act_on_board(call, "set_rule"); });
}

void add_steering_verbs(Verbs& verbs) {
  const Option either = needed("id", "A task's or sub-task's id, or its first six characters");
  const Option sub_task = needed("sub_task_id", "The sub-task's id");
  const Option advice = optional_text("--reason", "What whoever takes it up should know");
  add_board_verb(verbs, "run", "Start a recurring task's next round now", {needed("task_id", "Its id")},
                 [](const Call& call) { return act_on_board(call, "run"); });
  add_board_verb(verbs, "retry", "Resume a blocked sub-task, or have a task planned again", {either, advice},
                 [](const Call& call) { return act_on_board(call, "retry"); });
  add_board_verb(verbs, "reassign", "Give a sub-task to an executor",
                 {sub_task, needed("agent_id", "The executor"), advice},
                 [](const Call& call) { return act_on_board(call, "reassign"); });
  add_board_verb(verbs, "cancel", "Cancel a sub-task, or a task with all of its own", {either},
                 [](const Call& call) { return act_on_board(call, "cancel"); });
  add_board_verb(
      verbs, "review", "Review a submitted sub-task yourself",
      {sub_task, needed("result", "approved or rejected"), needed("score", "1 to 5"),
       optional_text("--issues", "What to fix; a rejection needs it"), optional_text("--comment", "A remark")},
      [](const Call& call) { return act_on_board(call, "review"); });
}

void add_member_verbs(Verbs& verbs) {
  const Option agent = needed("agent_id", "The member's id or name");
  add_board_verb(verbs, "adjust", "Give or take points",
                 {agent, needed("score_delta", "Such as 5 or -5"), needed("reason", "Why")},
                 [](const Call& call) { return act_on_board(call, "adjust_score"); });
  add_board_verb(verbs, "invite", "Add an outside agent, and print its key",
                 {needed("name", "Its name"), needed("role", "planner, executor, reviewer or patrol"),
                  optional_text("--description", "What it is good at")},
                 [](const Call& call) { return act_on_board(call, "add_member"); });
  add_board_verb(verbs, "rekey", "Replace an outside agent's key", {agent},
                 [](const Call& call) { return act_on_board(call, "rekey_member"); });
  add_board_verb(verbs, "hand-over", "Give an outside agent's points, reflections and work to one of the crew",
                 {agent, needed("to", "A member with the same role")},
                 [](const Call& call) { return act_on_board(call, "hand_over"); });
  add_board_verb(verbs, "set-member", "Shut an outside agent out, or let it back in",
                 {agent, needed("status", "disabled or active")},
                 [](const Call& call) { return act_on_board(call, "set_member_status"); });
}

Outcome show_board(const Call& call) {
  CREWD_TRY(const auto& config, read_config(call));
  CREWD_TRY(const auto& db, read_database(call));
  const std::string id = call.text("id");
  CREWD_TRY(const auto& text, board::show(*db, *config->board, id));
  print(fmt::format("{}\nRules:\n{}\n", text,
                    board::merged_rules(*db, *config->board, board::task_called(*db, id).value_or(board::MainTask{}).id,
                                        board::sub_task_called(*db, id).value_or(board::SubTask{}).id)));
  return {};
}

}  // namespace

void add_board_verbs(Verbs& verbs) {
  verbs.push_back({.name = "board", .summary = "See and steer the task board"});
  verbs.push_back({.name = "board show",
                   .summary = "Describe the board, a task or a sub-task, with its rules",
                   .options = {{"id", "An id, or its first six characters", Takes::text}},
                   .run = show_board});
  verbs.push_back(listing_verb(listings::board_tasks()));
  verbs.push_back(listing_verb(listings::board_sub_tasks()));
  verbs.push_back(listing_verb(listings::board_reviews()));
  verbs.push_back(listing_verb(listings::board_logs()));
  verbs.push_back(listing_verb(listings::board_findings()));
  verbs.push_back(listing_verb(listings::board_points()));
  verbs.push_back(listing_verb(listings::board_rule()));
  verbs.push_back(listing_verb(listings::board_members()));
  add_planning_verbs(verbs);
  add_steering_verbs(verbs);
  add_member_verbs(verbs);
}

}  // namespace crewd::cli
