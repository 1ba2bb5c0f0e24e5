// crewd.json's agents and roles: who may hand work to whom, and each agent's desk in the local chat.
#include <algorithm>
#include <array>
#include <set>

#include "crewd/base/text.hpp"

#include "../sections.hpp"

namespace crewd::config {
namespace {

struct StandardRole {
  std::string_view name;
  std::string_view desk;
  std::string_view delegates_to;
};

constexpr auto standard_roles = std::to_array<StandardRole>({
    {"cos", "hq", "cto cio orchestrator"},
    {"cto", "cto", "builder research ko ops orchestrator"},
    {"builder", "build", ""},
    {"cio", "invest", "research ko orchestrator"},
    {"ko", "know", ""},
    {"ops", "ops", "*"},
    {"research", "research", ""},
    {"orchestrator", "", "*"},
});

constexpr std::size_t most_roles = 1000;

/// For an agent whose role cannot be read. It may hand work to nobody.
constexpr const char* unreadable_role = "unknown";

using Matrix = std::map<std::string, std::vector<std::string>, std::less<>>;

std::vector<std::string> role_names(const Matrix& matrix) {
  std::vector<std::string> names;
  for (const auto& [name, targets] : matrix) names.push_back(name);
  return names;
}

std::vector<std::string> read_targets(const Setting& list, const Matrix& matrix, const Snapshot& snapshot) {
  std::vector<std::string> targets;
  if (list.doubtful()) return targets;
  for (const Setting& item : list.items()) {
    const std::string target = lower(trim(item.text().value_or("")));
    if (target == "*" || matrix.contains(target) || snapshot.find_agent(target)) {
      targets.push_back(target);
    } else if (!target.empty()) {
      item.warn(fmt::format("\"{}\" is not a role.{}", target, item.suggest(target, role_names(matrix))));
    }
  }
  return targets;
}

Matrix read_matrix(const Setting& roles, const Snapshot& snapshot) {
  Matrix matrix;
  for (const StandardRole& role : standard_roles) {
    std::vector<std::string>& targets = matrix[std::string(role.name)];
    for (const std::string_view target : split(role.delegates_to, ' ')) {
      if (!target.empty() && !roles.doubtful()) targets.emplace_back(target);
    }
  }
  for (const Setting& role : roles.members()) matrix.try_emplace(lower(role.key()));
  for (const Setting& role : roles.members()) {
    if (const Setting list = role.guard("delegatesTo"))
      matrix[lower(role.key())] = read_targets(list, matrix, snapshot);
  }
  return matrix;
}

void read_own_role(const Setting& setting, const Matrix& matrix, Agent& agent) {
  if (!setting) return;
  agent.role = setting.doubtful() ? unreadable_role : lower(trim(setting.text().value_or(unreadable_role)));
  if (agent.role.empty() || agent.role == unreadable_role || matrix.contains(agent.role)) return;
  setting.warn(fmt::format("\"{}\" is not in roles, so this agent may hand work to nobody.{}", agent.role,
                           did_you_mean(agent.role, role_names(matrix))));
}

void read_own_desk(const Setting& setting, std::set<std::string>& taken, Agent& agent) {
  std::string desk = lower(trim(setting.text().value_or("")));
  if (desk.starts_with('#')) desk.erase(0, 1);
  if (desk.empty()) return;
  if (desk.find_first_of(" \t\n:#*") != std::string::npos) return setting.warn("must be one word; it is ignored.");
  if (!taken.insert(desk).second) return setting.warn("is another agent's desk; it is ignored.");
  agent.desk = desk;
}

void assign_remaining_desks(std::vector<Agent>& agents, std::set<std::string>& taken) {
  for (Agent& agent : agents) {
    const auto role = std::ranges::find(standard_roles, agent.role, &StandardRole::name);
    if (!agent.desk.empty() || role == standard_roles.end() || role->desk.empty()) continue;
    if (taken.emplace(role->desk).second) agent.desk = role->desk;
  }
  for (Agent& agent : agents) {
    for (int attempt = 1; agent.desk.empty(); ++attempt) {
      const std::string desk = attempt == 1 ? agent.id : fmt::format("{}-{}", agent.id, attempt);
      if (taken.insert(desk).second) agent.desk = desk;
    }
  }
}

}  // namespace

void read_roles(const Sources& sources, Snapshot& snapshot) {
  const Setting roles = sources.crewd.guard("roles");
  const Setting entries = sources.crewd.guard("agents");
  roles.require(Node::Kind::object);
  entries.require(Node::Kind::object);
  if (!roles.has_at_most(most_roles, "roles")) return;
  const Matrix matrix = read_matrix(roles, snapshot);
  for (Agent& agent : snapshot.agents) {
    if (matrix.contains(agent.id)) agent.role = agent.id;
  }
  std::set<std::string> desks;
  for (const Setting& entry : entries.members()) {
    const auto agent = std::ranges::find(snapshot.agents, lower(entry.key()), &Agent::id);
    if (agent == snapshot.agents.end()) {
      entry.warn("is not an agent of openclaw.json." + entry.suggest(entry.key(), snapshot.agent_ids()));
      continue;
    }
    // The ladder reads this key later. Looking it up keeps it from being taken for a typo of "role".
    entry["rules"];
    read_own_role(entry.guard("role"), matrix, *agent);
    read_own_desk(entry["desk"], desks, *agent);
  }
  for (Agent& agent : snapshot.agents) {
    if (const auto row = matrix.find(agent.role); row != matrix.end()) agent.delegates_to = row->second;
    roles.charge(agent.delegates_to.size() * sizeof(std::string));
  }
  assign_remaining_desks(snapshot.agents, desks);
}

}  // namespace crewd::config
