#include "tool_lists.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/config/tool_names.hpp"

#include "../accounts/id_lists.hpp"

namespace crewd::config {
namespace {

/// Other names for tools, with those that crewd has. Only an MCP tool has "__" in its name.
constexpr auto tool_synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"bash", "exec"},
    {"apply-patch", "apply_patch"},
    {"cron", "automations cron"},
    {"automations", "automations cron"},
    {"bundle-mcp", "*__*"},
    {"group:plugins", "*__*"},
    {"group:fs", "read write edit apply_patch"},
    {"group:runtime", "exec process"},
    {"group:web", "web_search web_fetch"},
    {"group:memory", "memory_search memory_get"},
    {"group:messaging", "message"},
    {"group:automation", "automations cron heartbeat_respond"},
    {"group:sessions",
     "sessions_list sessions_history sessions_send sessions_spawn sessions_yield session_status subagents"},
    {"group:openclaw", "group:web group:memory group:messaging group:automation group:sessions agents_list browser"},
    {"group:agents", "agents_list"},
    {"group:media", "image"},
    {"group:nodes", "nodes"},
    {"group:ui", "browser canvas"},
});

void add_tool_names(std::string_view words, std::vector<std::string>& names) {
  for (const std::string_view word : split(words, ' ')) {
    const auto* synonym = std::ranges::find(tool_synonyms, word, [](const auto& row) { return row.first; });
    if (synonym == tool_synonyms.end()) {
      names.emplace_back(word);
    } else if (synonym->second.starts_with("group:")) {
      add_tool_names(synonym->second, names);
    } else {
      for (const std::string_view name : split(synonym->second, ' ')) names.emplace_back(name);
    }
  }
}

std::vector<std::string> read_names(const Setting& list, const char* unreadable) {
  if (list && !list.is(list.node().kind)) return {unreadable};
  std::vector<std::string> names;
  for (const Setting& item : list.items()) names.push_back(lower(trim(item.text().value_or(unreadable))));
  return names;
}

/// `unknown_group` stands in for a group that does not exist.
std::vector<std::string> read_tool_names(const Setting& list, const char* unknown_group) {
  std::vector<std::string> names = tool_names(read_names(list, unknown_group));
  for (std::string& name : names) {
    if (!name.starts_with("group:")) continue;
    std::vector<std::string> known;
    for (const auto& row : tool_synonyms) known.emplace_back(row.first);
    list.warn(fmt::format("names \"{}\", which is no group of tools.{} Until it is corrected it counts as {} tool.",
                          name, did_you_mean(name, known), *unknown_group == '*' ? "every" : "no"));
    name = unknown_group;
  }
  return names;
}

void widen(std::vector<std::string>& allow, const Setting& also) {
  const std::vector<std::string> more = read_tool_names(also, nobody);
  if (!allow.empty() && !also.doubtful()) allow.insert(allow.end(), more.begin(), more.end());
}

/// One for each platform that the sender may be on.
std::vector<std::string> sender_keys(const Setting& entry) {
  const std::string key(trim(entry.key()));
  const std::string label = lower(key.substr(0, key.find(':') + 1));
  const std::string rest = key.substr(label.size());
  if (key == "*") return {"*"};
  if (label == "name:" || label == "username:") return {"name:" + replace_all(lower(rest), "@", "")};
  std::vector<std::string> keys;
  if (label == "id:" || label == "channel:") {
    for (const std::string& id : ids_meant(label == "id:" ? key.substr(key.rfind(':') + 1) : rest))
      keys.push_back("id:" + id);
  } else if (label != "e164:") {
    for (const Platform* platform : platforms()) {
      const Reference user = platform->user(entry.key());
      keys.push_back(user.id.empty() ? "name:" + user.name : "id:" + user.id);
    }
  }
  return keys;
}

}  // namespace

std::vector<std::string> tool_names(std::span<const std::string> written) {
  std::vector<std::string> names;
  for (const std::string& words : written) add_tool_names(replace_all(lower(words), ",", " "), names);
  return names;
}

std::vector<std::string> read_allowed(const Setting& list) { return read_names(list, nobody); }

std::vector<std::string> read_denied(const Setting& list) { return read_names(list, "*"); }

ToolRules read_tool_rules(const Setting& section) {
  const Setting also = section["alsoAllow"];
  ToolRule rule{.allow = read_tool_names(section.guard("allow"), nobody),
                .deny = read_tool_names(section.guard("deny"), "*")};
  widen(rule.allow, also);
  return rule.allow.empty() && rule.deny.empty() ? ToolRules{} : ToolRules{rule};
}

ToolRules read_tool_profile(const Setting& section, const Setting& fallback) {
  constexpr std::string_view coding =
      "group:fs group:runtime group:web group:sessions group:memory cron bundle-mcp task knowledge review remember "
      "board";
  constexpr std::string_view messaging = "message group:sessions bundle-mcp task knowledge review remember board";
  Rule<std::string_view> profile;
  for (const Setting& scope : {fallback, section}) {
    const Setting written = scope.guard("profile");
    if (written.is(Node::Kind::string) && lower(trim(written.node().text)) == "default") continue;
    written.restrict<std::string_view>(
        profile, {{"minimal", "session_status"}, {"messaging", messaging}, {"coding", coding}, {"full", ""}});
  }
  if (profile.value.empty()) return {};
  ToolRule rule;
  add_tool_names(profile.value, rule.allow);
  widen(rule.allow, section["alsoAllow"].otherwise(fallback["alsoAllow"]));
  return {rule};
}

KeyedToolRules read_sender_rules(const Setting& by_sender) {
  KeyedToolRules rules;
  for (const Setting& entry : by_sender.members()) {
    if (entry.node().is_comment()) continue;
    const ToolRules own = read_tool_rules(entry);
    std::vector<std::string> keys = sender_keys(entry);
    if (entry.key().contains("${")) {
      entry.warn("does not name a sender, so its limits apply to everyone who has no entry. Write \"id:U123\".");
      keys = {"*"};
    }
    for (const std::string& key : keys) rules[key].insert(rules[key].end(), own.begin(), own.end());
  }
  if (by_sender && !by_sender.is(Node::Kind::object)) rules["*"] = {{.deny = {"*"}}};
  return rules;
}

std::shared_ptr<const ToolScope> read_channel_tools(const Setting& entry, std::shared_ptr<const ToolScope> inherited) {
  const Setting tools = entry.guard("tools");
  const Setting by_sender = entry.guard("toolsBySender");
  if (!tools && !by_sender) return inherited;
  ToolScope scope = inherited ? *inherited : ToolScope{};
  if (tools) scope.always = read_tool_rules(tools);
  if (by_sender) scope.by_sender = read_sender_rules(by_sender);
  return std::make_shared<const ToolScope>(std::move(scope));
}

}  // namespace crewd::config
