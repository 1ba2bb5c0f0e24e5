// Renaming and removing an agent, wherever the two files name it.
#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/setup/settings.hpp"

#include "entries.hpp"

namespace crewd::setup {
namespace {

/// How the paths of lists of agents end.
constexpr auto lists_of_agents = std::to_array<std::string_view>(
    {".allowAgents", ".allowedAgentIds", ".agentToAgent.allow", ".delegatesTo", ".ownTools"});
/// In crewd.json, by id.
constexpr auto maps_of_agents =
    std::to_array<std::string_view>({"agents", "board.members", "budgets.agents", "context.agents"});

void find_mentions(const Json& json, const config::KeyPath& path, const config::Agent& agent,
                   std::vector<config::KeyPath>& found) {
  if (!json.is_structured()) return;
  const std::string place = join(path, ".");
  // A role stays, whoever has it.
  const bool names_roles = place.ends_with(".delegatesTo") && !agent.role.empty();
  const bool is_list =
      !names_roles && std::ranges::any_of(lists_of_agents, [&](auto end) { return place.ends_with(end); });
  for (const auto& [key, value] : json.items()) {
    const bool is_it = value.is_string() && equal_ignoring_case(trim(value.get_ref<const std::string&>()), agent.id);
    if (is_it && (is_list || key == "agentId")) found.push_back(config::below(path, {key}));
    find_mentions(value, config::below(path, {key}), agent, found);
  }
}

/// The values that name the agent, the last first, so that removing one moves none of the others.
std::vector<config::KeyPath> mentions_of(const config::Draft& draft, const config::Agent& agent) {
  std::vector<config::KeyPath> found;
  for (const config::KeyPath& file : {config::KeyPath(), config::in_settings({})})
    find_mentions(draft.written(file), file, agent, found);
  std::ranges::reverse(found);
  return found;
}

std::vector<config::KeyPath> settings_of(const config::Draft& draft, const std::string& id) {
  std::vector<config::KeyPath> found;
  for (const std::string_view map : maps_of_agents) {
    const config::KeyPath path = config::in_settings(config::parse_key_path(map));
    const Json entries = draft.written(path);
    for (const auto& entry : entries.items()) {
      if (equal_ignoring_case(trim(entry.key()), id)) found.push_back(config::below(path, {entry.key()}));
    }
  }
  return found;
}

Result<> drop_mention(config::Draft& draft, const config::KeyPath& path) {
  const config::KeyPath parent(path.begin(), path.end() - 1);
  if (path.front() == "bindings") return draft.unset(parent);
  // An empty list of this kind would allow every agent.
  if (join(parent, ".").ends_with(".agentToAgent.allow") && draft.written(parent).size() == 1) return {};
  return draft.unset(path);
}

}  // namespace

Result<Notes> draft_rename(config::Draft& draft, const std::string& from, const std::string& to) {
  CREWD_TRY(const auto& before, load_draft(draft));
  CREWD_TRY(const auto& agent, before->named_agent(from));
  CREWD_TRY(check_free_id(*before, to));
  CREWD_TRY(const auto& entry, entry_of(draft, from));
  const bool is_listed = draft.written(agents_path(draft)).is_array();
  CREWD_TRY(is_listed ? draft.set(config::below(entry, {"id"}), to) : draft.rename(entry, to));
  for (const config::KeyPath& path : settings_of(draft, from)) {
    CREWD_TRY(draft.rename(path, to));
  }
  for (const config::KeyPath& path : mentions_of(draft, *agent)) {
    CREWD_TRY(draft.set(path, to));
  }
  std::vector<config::Agent> agents = before->agents;
  std::ranges::find(agents, from, &config::Agent::id)->id = to;
  CREWD_TRY(keep_as_they_were(draft, agents, before->default_agent == from ? to : before->default_agent));
  return Notes{fmt::format("It keeps its workspace, {}, and its desk, #{}.", agent->workspace.string(), agent->desk),
               fmt::format("Role files that say \"{}\" are as they were.", from)};
}

Result<Notes> draft_dismissal(config::Draft& draft, const std::string& id, const std::string& successor) {
  CREWD_TRY(const auto& before, load_draft(draft));
  CREWD_TRY(const auto& agent, before->named_agent(id));
  if (id == before->default_agent) {
    return fail(
        "{} answers whatever no binding claims. First make another agent the default, with its `default` or "
        "agents.defaults.systemAgent.agentId.",
        id);
  }
  if (successor == id) return fail("{} cannot take over its own work. Name another agent.", id);
  if (!successor.empty()) {
    CREWD_TRY(before->named_agent(successor));
  }
  Notes notes{fmt::format("Its workspace stays: {}", agent->workspace.string())};
  for (const config::KeyPath& path : mentions_of(draft, *agent)) {
    const bool is_bound = path.back() == "agentId";
    CREWD_TRY(is_bound && !successor.empty() ? draft.set(path, successor) : drop_mention(draft, path));
    if (!is_bound) continue;
    notes.assign({notes.front(), fmt::format("Its channels and hooks are still admitted, and go to {}.",
                                             successor.empty() ? "the default agent" : successor)});
  }
  for (const config::KeyPath& path : settings_of(draft, id)) {
    CREWD_TRY(draft.unset(path));
  }
  CREWD_TRY(const auto& entry, entry_of(draft, id));
  CREWD_TRY(draft.unset(entry));
  std::vector<config::Agent> others = before->agents;
  std::erase_if(others, [&](const config::Agent& other) { return other.id == id; });
  CREWD_TRY(keep_as_they_were(draft, others, before->default_agent));
  return notes;
}

}  // namespace crewd::setup
