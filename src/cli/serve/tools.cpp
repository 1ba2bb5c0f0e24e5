#include "tools.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/knowledge/lessons.hpp"

#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

/// Clients commonly give a call a minute.
constexpr std::int64_t usual_wait_seconds = 45;
constexpr std::int64_t longest_wait_seconds = 600;
constexpr const char* rows_per_result = "10";

const std::vector<model::ToolSpec>& crew_tool_specs() {
  const auto schema = [](std::string_view properties, std::string_view required) {
    return fmt::format(R"({{"type":"object","properties":{{{}}},"required":[{}]}})", properties, required);
  };
  const std::string thread = R"("thread":{"type":"string","description":"As ask gave it"})";
  const std::string wait = R"(,"wait":{"type":"integer","description":"Seconds at most; 45 by default, up to 600"})";
  const std::string query = R"("query":{"type":"string"})";
  const std::string offset = R"(,"offset":{"type":"integer"})";
  static const std::vector<model::ToolSpec> specs{
      {"ask",
       "Ask the crew a question or give it a task, and wait for its reply. The crew cannot see your conversation or "
       "open files, so say all that it needs. Give `thread` to go on in an earlier one.",
       schema(R"("message":{"type":"string"},"agent":{"type":"string"},)" + thread + wait, R"("message")")},
      {"follow", "Wait for what is next in a thread that ask began, and say whether the crew is still at work.",
       schema(thread + wait, R"("thread")")},
      {"stop", "Stop the work in a thread that ask began, with all that it has delegated.",
       schema(thread, R"("thread")")},
      {"tasks",
       "List the crew's latest tasks, wherever they were asked for. With `id`: that task's tree of delegations, and "
       "its checkpoints and closeouts in full.",
       schema(R"("id":{"type":"integer"},"agent":{"type":"string"},)"
              R"("state":{"type":"string","enum":["open","in_review","stalled","closed","cancelled"]})" +
                  offset,
              "")},
      {"search",
       "Find the crew's tasks, closeouts, lessons and messages that have all of these words, latest first. It gives a "
       "line of each; tasks and lessons give the whole.",
       schema(query +
                  R"(,"kind":{"type":"string","enum":["agent","task","closeout","lesson","message",)"
                  R"("transcript"]})" +
                  offset,
              R"("query")")},
      {"lessons", "What the crew has learned about a subject: its principles, patterns and scars, best match first.",
       schema(query, R"("query")")}};
  return specs;
}

/// An argument that is misspelt or of the wrong type would otherwise be passed over.
Result<> check_crew_arguments(const std::string& tool, const Json& arguments) {
  const Json schema =
      parse_json_or_null(std::ranges::find(crew_tool_specs(), tool, &model::ToolSpec::name)->parameters);
  for (const std::string& name : texts_at(schema, "required")) {
    if (trim(text_at(arguments, name)).empty()) return fail("Give `{}`, as text.", name);
  }
  for (const auto& [name, value] : arguments.items()) {
    const std::string& type = text_at(member(member(schema, "properties"), name), "type");
    if (type.empty()) return fail("{} takes no `{}`.", tool, excerpt(name, 64));
    if (value.is_null()) continue;
    if (type == "string" && !value.is_string()) return fail("`{}` must be text.", name);
    if (type == "integer" && (!value.is_number_unsigned() || value > std::numeric_limits<int>::max()))
      return fail("`{}` must be a whole number from 0 up.", name);
  }
  return {};
}

/// For each pair, the listing's option gets the call's argument.
Arguments as_options(const Json& arguments, std::initializer_list<std::pair<const char*, const char*>> names) {
  Arguments given{{{"--limit", {rows_per_result}}}};
  for (const auto& [option, name] : names) {
    const Json& value = member(arguments, name);
    if (!value.is_null()) given.values[option] = {value.is_string() ? text_at(arguments, name) : to_text(value)};
  }
  return given;
}

/// A row to a line, without its empty values.
Result<std::string> rows_as_text(const Call& call, const listings::Definition& definition, const Arguments& given) {
  const auto config = read_config(call);
  if (!config) return fail("{}", config.error().message);
  CREWD_TRY(const auto& db, read_database(call));
  const listings::Rows listing = definition.read(db.get(), config->get(), given);
  if (!listing) return fail("{}", replace_all(listing.error().message, "--", ""));
  std::vector<std::string> lines;
  for (const Row& row : listing->rows) {
    Json object = Json::object();
    for (const Cell& cell : row) {
      const Json& value = cell.value.json;
      if (!value.empty() && value != "") object[cell.key] = value;
    }
    lines.push_back(to_text(object));
  }
  if (lines.empty()) lines.push_back(listing->when_empty);
  for (const std::string& note : listing->notes) lines.push_back(replace_all(note, "--", ""));
  return join(lines, "\n");
}

Result<std::string> task_in_full(const Call& call, const Json& arguments) {
  Arguments family = as_options(arguments, {{"--family", "id"}});
  family.values.erase("--limit");
  CREWD_TRY(const auto& tree, rows_as_text(call, listings::tasks(), family));
  if (!tree.starts_with('{')) return fail("There is no task {}.", integer_at(arguments, "id"));
  const Arguments given = as_options(arguments, {{"--task", "id"}});
  CREWD_TRY(const auto& checkpoints, rows_as_text(call, listings::checkpoints(), given));
  CREWD_TRY(const auto& closeouts, rows_as_text(call, listings::closeouts(), given));
  return fmt::format("Tasks:\n{}\n\nCheckpoints:\n{}\n\nCloseouts:\n{}", tree, checkpoints, closeouts);
}

/// Only a running gateway is asked. One that ran in this process would keep the real one from starting.
Task<std::string> note_on_lessons(const Call& call) {
  const auto config = read_config(call);
  const auto db = read_database(call);
  if (!config || !db || !knowledge::is_index_stale(**db, **config)) co_return "";
  Daemon daemon(call.paths);
  const Json nothing = Json::object();
  if (co_await daemon.post("knowledge/index", nothing)) co_return "";
  co_return "\nThe lessons' files have changed since they were indexed. `crewd knowledge list` indexes them.";
}

}  // namespace

mcp::Service CrewTools::service() const {
  std::string instructions = "crewd runs the user's crew of AI agents, which keeps its own tasks, history and lessons.";
  if (const auto config = read_config(call_)) {
    instructions += fmt::format(" Its agents are {}; ask goes to {} unless you name one.",
                                excerpt(join((*config)->agent_ids(), ", "), 1000), (*config)->default_agent);
  }
  return {
      .tools = crew_tool_specs(), .instructions = instructions, .read_only = {"follow", "tasks", "search", "lessons"}};
}

Task<Result<std::string>> CrewTools::run(const std::string& tool, const Json& arguments) {
  CREWD_CO_TRY(check_crew_arguments(tool, arguments));
  const std::string& thread = text_at(arguments, "thread");
  const std::chrono::seconds wait(std::min(integer_at(arguments, "wait", usual_wait_seconds), longest_wait_seconds));
  if (tool == "ask")
    co_return co_await threads_.ask(text_at(arguments, "agent"), thread, text_at(arguments, "message"), wait);
  if (tool == "follow") co_return co_await threads_.follow(thread, wait);
  if (tool == "stop") co_return co_await threads_.stop(thread);

  const Arguments given = as_options(
      arguments,
      {{"words", "query"}, {"--kind", "kind"}, {"--state", "state"}, {"--agent", "agent"}, {"--offset", "offset"}});
  if (tool == "tasks" && member(arguments, "id").is_null()) co_return rows_as_text(call_, listings::tasks(), given);
  if (tool == "tasks") co_return task_in_full(call_, arguments);
  const std::string note = co_await note_on_lessons(call_);
  CREWD_CO_TRY(const auto& found,
               rows_as_text(call_, tool == "search" ? listings::matches() : listings::knowledge_search(), given));
  co_return found + note;
}

}  // namespace crewd::cli
