#include "crewd/setup/settings.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::setup {
namespace {

using config::below;
using config::Draft;
using config::in_settings;
using config::KeyPath;

/// Those that only crewd.json has.
constexpr auto own_sections = std::to_array<std::string_view>(
    {"board", "budgets", "context", "engines", "ladder", "limits", "roles", "trustedPeople"});

/// Maps whose names the user chooses, so that no check of the keys can tell a slip from a new entry.
constexpr auto maps_of_names = std::to_array<std::string_view>(
    {"agents.entries", "channels.*.accounts", "mcp.servers", "models.providers", "crewd.json.roles"});

KeyPath locate(const Draft& draft, const KeyPath& path) {
  if (path.empty()) return path;
  const Json written = draft.written(in_settings(path));
  const bool is_agents =
      path.size() > 1 && path[0] == "agents" && contains_ignoring_case(written_agents(draft), path[1]);
  // Where both files have a value, crewd.json's holds.
  const bool is_written = !written.is_null() && (!written.is_object() || draft.written(path).is_null());
  return std::ranges::count(own_sections, path[0]) > 0 || is_agents || is_written ? in_settings(path) : path;
}

std::vector<std::string> names_in(const Draft& draft, const KeyPath& map) {
  if (map == KeyPath{"agents", "entries"}) return written_agents(draft);
  std::vector<std::string> names;
  const Json entries = draft.written(map);
  for (const auto& entry : entries.items()) names.push_back(entry.key());
  if (const auto loaded = map.back() == "roles" ? draft.check() : Draft::Checked(); loaded && loaded->snapshot) {
    for (const config::Agent& agent : loaded->snapshot->agents) names.push_back(agent.role);
  }
  return names;
}

/// Setting one key of an entry that does not exist would make the entry.
Result<> check_names(const Draft& draft, const KeyPath& path) {
  for (auto name = path.begin() + 1; name + 1 < path.end(); ++name) {
    KeyPath map(path.begin(), name);
    KeyPath pattern = map;
    if (pattern.size() > 1 && pattern[0] == "channels") pattern[1] = "*";
    if (std::ranges::count(maps_of_names, join(pattern, ".")) == 0) continue;
    const std::vector<std::string> names = names_in(draft, map);
    if (contains_ignoring_case(names, *name)) continue;
    if (const std::string guess = did_you_mean(*name, names); !guess.empty())
      return fail("there is no \"{}\" in {}.{} If you mean a new one, add --force.", *name, join(map, "."), guess);
  }
  return {};
}

/// In a list of agents, an id stands for its position.
KeyPath with_position(const Draft& draft, KeyPath path) {
  if (path.size() < 3 || path[0] != "agents" || (path[1] != "entries" && path[1] != "list")) return path;
  const std::vector<std::string> ids = written_agents(draft);
  const auto found = std::ranges::find(ids, lower(path[2]));
  if (found == ids.end() || !draft.written(agents_path(draft)).is_array()) return path;
  path[1] = agents_path(draft).back();
  path[2] = std::to_string(found - ids.begin());
  return path;
}

Result<> try_change(Draft& draft, const KeyPath& path, const SettingChange& change) {
  const KeyPath place = with_position(draft, path);
  CREWD_TRY(change.path.ends_with("[]") ? append_to(draft, place, change.value) : draft.set(place, change.value));
  CREWD_TRY(draft.check());
  return {};
}

/// Both files have settings for each agent. Says so if this one would be right in the other.
std::string pointer_for(Draft draft, const KeyPath& path, const SettingChange& change) {
  if (path.size() < 3 || path[0] != "agents") return {};
  const bool in_entries = path[1] == "entries";
  const KeyPath other = below(in_entries ? KeyPath{"agents"} : KeyPath{"agents", "entries"},
                              {path.begin() + (in_entries ? 2 : 1), path.end()});
  if (!contains_ignoring_case(written_agents(draft), path[in_entries ? 2 : 1])) return {};
  if (!try_change(draft, locate(draft, other), change)) return {};
  return fmt::format(" It belongs in {}: set {}.", in_entries ? "crewd.json" : "openclaw.json", join(other, "."));
}

/// A slip in a name that would have led to crewd.json, which the check of openclaw.json cannot guess.
std::string guess_for(const Draft& draft, const KeyPath& path) {
  if (path.size() > 2 && path[0] == "agents") return did_you_mean(path[1], written_agents(draft));
  return did_you_mean(path[0], KeyPath(own_sections.begin(), own_sections.end()));
}

}  // namespace

KeyPath agents_path(const Draft& draft) {
  return {"agents", draft.written({"agents", "entries"}).is_null() && !draft.written({"agents", "list"}).is_null()
                        ? "list"
                        : "entries"};
}

std::vector<std::string> written_agents(const Draft& draft) {
  const Json entries = draft.written(agents_path(draft));
  std::vector<std::string> ids;
  for (const auto& entry : entries.items())
    ids.push_back(lower(trim(entries.is_array() ? text_at(entry.value(), "id") : entry.key())));
  return ids;
}

Result<> append_to(Draft& draft, const KeyPath& list, const Json& value) {
  Json items = draft.written(list);
  if (items.is_array()) {
    if (std::ranges::count(items, value) > 0) return {};
    return draft.set(below(draft.spelled(list).value_or(list), {std::to_string(items.size())}), value);
  }
  if (!items.is_null()) return fail("{} is not a list.", join(list, "."));
  if (list.size() > 2 && list == in_settings({"roles", list[2], "delegatesTo"})) {
    CREWD_TRY(const auto& loaded, draft.check());
    const auto& agents = loaded.snapshot->agents;
    if (const auto one = std::ranges::find(agents, lower(list[2]), &config::Agent::role); one != agents.end())
      items = one->delegates_to;
  }
  items.push_back(value);
  return draft.set(list, items);
}

Result<> draft_setting(Draft& draft, const SettingChange& change) {
  const KeyPath given = config::parse_key_path(change.path);
  if (given.empty()) return fail("name a setting, such as gateway.port.");
  if (change.path.substr(0, change.path.size() - 1).contains("[]"))
    return fail("[] can only end a path. Give the whole new item as the value.");
  const KeyPath path = locate(draft, given);
  if (!change.force) {
    CREWD_TRY(check_names(draft, path));
  }
  const Draft before = draft;
  const Result<> changed = try_change(draft, path, change);
  if (changed) return {};
  const std::string& why = changed.error().message;
  const bool guesses = path == given && !why.contains("Did you mean");
  return fail("{}{}{}", why, pointer_for(before, given, change), guesses ? guess_for(before, given) : "");
}

Result<> draft_removal(Draft& draft, std::string_view path) {
  return draft.unset(with_position(draft, locate(draft, config::parse_key_path(path))));
}

}  // namespace crewd::setup
