#include "tool.hpp"

#include <nlohmann/json.hpp>

#include "crewd/board/briefing.hpp"
#include "crewd/board/records.hpp"

#include "../flow/duties.hpp"
#include "../flow/folders.hpp"

namespace crewd::board {
namespace {

struct RoleActions {
  std::string_view actions;
  std::string_view description;
  std::string_view texts;   ///< The fields that are plain strings.
  std::string_view others;  ///< The schemas of the rest.
};

constexpr RoleActions repertoires[]{
    {"plan edit reassign retry run cancel edit_task set_status add_module set_rule adjust_score",
     "plan(name,description,type?,schedule?,sub_tasks) starts a task; with task_id it adds to one. after lists the "
     "names of sub-tasks that must be done first. schedule is cron. edit a sub-task's fields or after; "
     "reassign(agent_id,reason); retry(reason); run the next round now; cancel; set_rule(content); set_status(planning "
     "pauses, active resumes). Words beside plan are your reply.",
     "task_id name description deliverable acceptance schedule timezone agent_id content status reason",
     R"("type":{"type":"string","enum":["once","recurring"]},"score_delta":{"type":"integer"},)"
     R"("after":{"type":"array","items":{"type":"string"}},)"
     R"("sub_tasks":{"type":"array","items":{"type":"object","required":["name","deliverable","acceptance"],)"
     R"("properties":{"name":{"type":"string"},"description":{"type":"string"},"deliverable":{"type":"string"},)"
     R"("acceptance":{"type":"string"},"assigned_agent":{"type":"string"},"module_id":{"type":"string"},)"
     R"("priority":{"type":"string","enum":["high","medium","low"]},)"
     R"("after":{"type":"array","items":{"type":"string"}}}}},)"},
    {"submit give_up", "submit(summary) hands in your work for review; give_up(reason) hands it to the planner.",
     "task_id reason", ""},
    {"review adjust_score", "review(result,score 1-5,issues,comment); a rejection needs issues.",
     "task_id issues comment agent_id reason",
     R"("result":{"type":"string","enum":["approved","rejected"]},"score":{"type":"integer"},)"
     R"("score_delta":{"type":"integer"},)"},
    {"block", "block(reason) stops a sub-task and hands it to the planner.", "task_id reason", ""}};

std::vector<std::string> actions_of(const RoleActions& repertoire) {
  std::vector<std::string> actions{"show", "log"};
  for (const std::string_view action : split(repertoire.actions, ' ')) actions.emplace_back(action);
  return actions;
}

model::ToolSpec spec_of(const RoleActions& repertoire) {
  std::string fields(repertoire.others);
  for (const std::string_view field : split(repertoire.texts, ' ')) {
    fields += fmt::format(R"("{}":{{"type":"string"}},)", field);
  }
  return {"board",
          fmt::format("The task board. {} show an id, or with none the board; log(kind,summary). Ids default to the "
                      "work you were woken for. The board wakes whoever is next: never poll.",
                      repertoire.description),
          fmt::format(
              R"({{"type":"object","required":["action"],"properties":{{"action":{{"type":"string","enum":["{}"]}},)"
              R"({}"sub_task_id":{{"type":"string"}},"kind":{{"type":"string","enum":["{}"]}},)"
              R"("summary":{{"type":"string"}}}}}})",
              fmt::join(actions_of(repertoire), R"(",")"), fields, fmt::join(names_of<LogAction>, R"(",")"))};
}

/// Models fill in fields that they do not mean with empty text or an empty list.
Json arguments_for(std::string_view action, const Json& given, const std::optional<Duty>& duty,
                   const std::optional<MainTask>& here) {
  Json arguments = Json::object();
  for (const auto& field : given.items()) {
    if (field.value() != "" && !field.value().empty()) arguments[field.key()] = field.value();
  }
  arguments["action"] = arguments.value("kind", Json("coding"));
  // In a task's own thread, as when a person answers the planner's question.
  const bool of_task = action == "run" || action == "edit_task" ||
                       (action == "plan" && (!arguments.contains("name") || (here && !here->trouble.empty())));
  if (!duty && here && of_task) arguments.emplace("task_id", here->id);
  const bool new_task = action == "plan" && arguments.contains("name") && duty && duty->kind != Duty::Kind::plan;
  const bool whole_task = (action == "cancel" || action == "set_rule") && arguments.contains("task_id");
  if (!duty || new_task || whole_task) return arguments;
  if (!duty->sub_task.empty()) arguments.emplace("sub_task_id", duty->sub_task);
  if (!duty->task.empty()) arguments.emplace("task_id", duty->task);
  return arguments;
}

std::string receipt(const Json& entity) {
  const auto line = [](const Json& each) {
    return fmt::format(R"({} "{}")", short_id(text_at(each, "id")), text_at(each, "name"));
  };
  if (!entity.contains("name")) return "Recorded.";
  if (!entity.contains("status")) return fmt::format("Its id is {}.", text_at(entity, "id"));
  std::string text = fmt::format("{} is {}.", line(entity), text_at(entity, "status"));
  for (const Json& sub : array_at(entity, "sub_tasks")) text += "\n- " + line(sub);
  return text;
}

class BoardTool final : public agent::Tool {
 public:
  BoardTool(Board& board, Role role)
      : board_(board), role_(role), repertoire_(repertoires[static_cast<std::size_t>(role)]) {}

  [[nodiscard]] const model::ToolSpec& spec() const override {
    if (!spec_) spec_ = spec_of(repertoire_);
    return *spec_;
  }

  [[nodiscard]] bool offered(const agent::Turn& turn) const override {
    const config::BoardSeat* seat = seat_in(turn);
    return seat != nullptr && seat->role == role_;
  }

  [[nodiscard]] bool repeatable(const Json& /*arguments*/) const override { return true; }

  Task<agent::ToolResult> run(const agent::Call& call) override {
    co_return agent::ToolResult{.commit = [this, &call](store::Transaction& tx) { return act(tx, call); }};
  }

 private:
  agent::ToolResult act(store::Transaction& tx, const agent::Call& call) {
    const agent::Turn& turn = call.turn;
    const std::string action = lower(trim(text_at(call.arguments, "action")));
    if (const auto actions = actions_of(repertoire_); !contains_ignoring_case(actions, action)) {
      return agent::ToolResult::error(fmt::format("Your actions are {}.", join(actions, ", ")));
    }
    if (action == "show") {
      const std::string& sub = text_at(call.arguments, "sub_task_id");
      return agent::ToolResult::of(show(
          tx.db(), *turn.config->board, sub.empty() ? text_at(call.arguments, "task_id") : sub,
          [&](const chat::Address& thread) { return board_.audiences().may_read(tx, turn.first().work, thread); }));
    }
    const auto duty = duty_in(tx.db(), turn.session.key);
    const Actor actor{find_member(tx.db(), turn.session.agent), turn.session.key, turn.next_hop(), turn.reply_to(),
                      turn.first().work};
    if (!actor.member) return agent::ToolResult::error("You have only just joined the board. Call it again.");
    const Json arguments = arguments_for(action, call.arguments, duty, task_in(tx.db(), turn.reply_to()));
    for (const MainTask& task : tasks_named(tx.db(), arguments)) {
      const Result<> passes =
          duty && duty->task == task.id ? Result<>() : may_act_on(tx, actor.work, adds_words(action, arguments), task);
      if (!passes) return agent::ToolResult::error(passes.error().message);
    }
    const auto done = board_.perform(tx, actor, action, arguments);
    if (!done) return agent::ToolResult::error(done.error().message);
    return {.text = receipt(*done),
            .ends_turn = duty && !duty_in(tx.db(), turn.session.key),
            .finishes = action == "plan" && !duty ? agent::Finishes::once_said : agent::Finishes::no};
  }

  /// An action's answer tells of the task, and the words that it is given are shown in the task's thread.
  Result<> may_act_on(store::Transaction& tx, work::Id work, bool with_words, const MainTask& task) {
    if (const auto reads = board_.audiences().may_read(tx, work, task.thread); !reads) {
      return fail("That task's conversation {}. It can be changed there, or with `crewd board`.",
                  reads.error().message);
    }
    const Result<> shows = with_words ? board_.audiences().may_show(tx, work, task.thread) : Result<>();
    if (shows) return {};
    return fail(
        "This conversation {}, so its words cannot go into that task. Plan a new task from here, or have the "
        "person ask in that task's thread.",
        shows.error().message);
  }

  Board& board_;
  Role role_;
  const RoleActions& repertoire_;
  mutable std::optional<model::ToolSpec> spec_;
};

}  // namespace

std::shared_ptr<agent::Tool> make_board_tool(Board& board, Role role) {
  return std::make_shared<BoardTool>(board, role);
}

std::vector<MainTask> tasks_named(store::Database& db, const Json& arguments) {
  std::vector<MainTask> tasks;
  if (auto task = task_called(db, text_at(arguments, "task_id"))) tasks.push_back(std::move(*task));
  if (const auto sub = sub_task_called(db, text_at(arguments, "sub_task_id"))) {
    tasks.push_back(find_task(db, sub->task).value());
  }
  return tasks;
}

const config::BoardSeat* seat_in(const agent::Turn& turn) {
  const auto& members = turn.config->board->members;
  const auto found = members.find(turn.session.agent);
  return found == members.end() || turn.session.is_subagent() || !turn.visitor.empty() ? nullptr : &found->second;
}

}  // namespace crewd::board
