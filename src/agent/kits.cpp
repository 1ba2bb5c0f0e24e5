#include "kits.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/board.hpp"
#include "crewd/store/search.hpp"
#include "crewd/work/work.hpp"

namespace crewd::agent {
namespace {

constexpr std::string_view call_tool = "tool_call";
constexpr std::size_t most_listed_bytes = 1500;
constexpr std::size_t least_worth_leaving_out = 1500;
constexpr std::size_t most_query_bytes = 400;
constexpr std::size_t tools_found = 5;

// The built-in tools that each kind of work is shown.
constexpr std::string_view colleague_kit =
    "read write edit exec process task delegate knowledge web_fetch web_search board gateway";
constexpr std::string_view lesson_kit = "knowledge read edit";
constexpr std::string_view review_kit = "review read exec";
/// By config::BoardRole: planner, executor, reviewer, patrol.
constexpr std::string_view duty_kits[]{"board read", "board read write edit exec web_fetch web_search",
                                       "board read exec web_fetch", "board read"};

/// Empty for every tool: a person may ask for anything, and so may a job. It goes by what began the session, so that
/// it stays the same whoever speaks there later.
std::string_view kit_for(store::Database& db, const Turn& turn) {
  if (turn.first().kind == queue::WakeKind::knowledge) return lesson_kit;
  if (turn.first().kind == queue::WakeKind::review) return review_kit;
  const routing::SessionKey key(turn.session.key);
  if (key.is_for(routing::SessionKey::Use::board)) {
    const auto seat = turn.config->board->members.find(turn.session.agent);
    if (seat != turn.config->board->members.end()) return duty_kits[static_cast<std::size_t>(seat->second.role)];
  }
  const bool in_thread = !key.thread().empty() || key.is_of_thread(turn.session.address);
  const auto first = in_thread ? work::first_in(db, turn.session.key) : std::nullopt;
  return first && (first->kind == work::Kind::delegation || first->kind == work::Kind::turn) ? colleague_kit : "";
}

/// An MCP server's tools are named `server__tool`. Empty for a built-in one.
std::string_view server_of(std::string_view name) { return name.contains("__") ? name.substr(0, name.find("__")) : ""; }

/// Each name once under its server's, or if that is too long, each server with its count.
std::string index_of(const std::vector<std::string_view>& names) {
  std::string full;
  std::string brief;
  for (auto from = names.begin(); from != names.end();) {
    const std::string_view server = server_of(*from);
    const auto to = std::find_if(from, names.end(), [&](auto name) { return server_of(name) != server; });
    std::vector<std::string> own;
    for (; from != to; ++from) own.emplace_back(from->substr(server.empty() ? 0 : server.size() + 2));
    full += server.empty() ? " " + join(own, " ") : fmt::format(" {}__{{{}}}", server, join(own, ","));
    brief += server.empty() ? " " + join(own, " ") : fmt::format(" {}__* ({})", server, own.size());
  }
  return full.size() <= most_listed_bytes ? full : excerpt(brief, most_listed_bytes).insert(0, " ");
}

/// A tool that is named outright comes first, and a word counts for more in a name than in a description.
int relevance(const model::ToolSpec& spec, std::string_view query, const std::vector<std::string>& words) {
  const std::string name = lower(spec.name);
  const std::string description = lower(spec.description);
  int score = std::ranges::count(split(query, ' '), name) > 0 ? 1000 : 0;
  for (const std::string& word : words) score += (name.contains(word) ? 3 : 0) + (description.contains(word) ? 1 : 0);
  return score;
}

}  // namespace

std::vector<model::ToolSpec> specs_for(store::Database& db, const Turn& turn, const Tools& tools) {
  const std::string_view kit = kit_for(db, turn);
  const auto in_kit = split(kit, ' ');
  std::vector<model::ToolSpec> specs;
  std::vector<std::string_view> others;
  std::size_t saving = 0;
  for (const auto& tool : tools) {
    const model::ToolSpec& spec = tool->spec();
    const bool belongs = kit.empty() || !server_of(spec.name).empty() || std::ranges::count(in_kit, spec.name) > 0;
    if (belongs && !tool->on_demand(turn)) {
      specs.push_back(spec);
    } else {
      others.push_back(spec.name);
      saving += spec.description.size() + spec.parameters.size();
    }
  }
  if (saving < least_worth_leaving_out) {
    specs.clear();
    for (const auto& tool : tools) specs.push_back(tool->spec());
    return specs;
  }
  specs.push_back({std::string(search_tool),
                   "Get the schemas of your other tools, by names or keywords:" + index_of(others),
                   R"({"type":"object","properties":{"query":{"type":"string"}}})"});
  specs.push_back({std::string(call_tool), "Run one of those.",
                   R"({"type":"object","properties":{"name":{"type":"string"},)"
                   R"("arguments":{"type":"object","additionalProperties":true}}})"});
  return specs;
}

ToolResult search_tools(const Tools& tools, const Json& arguments) {
  const std::string query = replace_all(lower(head(text_at(arguments, "query"), most_query_bytes)), ",", " ");
  const std::vector<std::string> words = store::search_words(query);
  std::vector<std::pair<int, const model::ToolSpec*>> found;
  for (const auto& tool : tools) {
    if (const int score = relevance(tool->spec(), query, words); score > 0) found.emplace_back(score, &tool->spec());
  }
  if (found.empty()) return ToolResult::error("No tool matches. As query, give a tool's name or other keywords.");
  std::ranges::sort(found, {},
                    [](const auto& one) { return std::pair(-one.first, std::string_view(one.second->name)); });
  const std::size_t matches = found.size();
  const int best = found.front().first;
  std::erase_if(found, [&](const auto& one) { return one.first * 2 < best; });
  found.resize(std::min(found.size(), tools_found));
  std::string text;
  for (const auto& [score, spec] : found)
    text += fmt::format("{}: {}\n{}\n\n", spec->name, spec->description, spec->parameters);
  text += "Run one with tool_call.";
  if (matches > found.size()) text += fmt::format(" {} more match less well.", matches - found.size());
  return {.text = std::move(text)};
}

model::ToolCall unwrapped(model::ToolCall call) {
  if (call.name != call_tool) return call;
  const Json outer = parse_json_or_null(call.arguments);
  const Json& inner = member(outer, "arguments");
  call.name = text_at(outer, "name");
  // Some models give the arguments as text.
  call.arguments = inner.is_null() || inner.is_string() ? text_at(outer, "arguments") : to_text(inner);
  return call;
}

}  // namespace crewd::agent
