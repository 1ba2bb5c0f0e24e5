// crewd skills list, crewd skills check
#include "crewd/tools/skills.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/config/skills.hpp"

#include "../listing.hpp"

namespace crewd::cli {
namespace {

using SkillState = tools::Skill::State;

constexpr std::array skill_state_names{"ready", "disabled", "not allowed", "missing requirements", "broken"};

/// With those that the agent's list names and no folder holds.
std::vector<tools::Skill> skills_of(const config::Snapshot& config, const config::Agent& agent) {
  std::vector<tools::Skill> skills = tools::scan_skills(config, agent).skills;
  const auto allowed = config.skills->allowed.find(agent.id);
  if (allowed == config.skills->allowed.end()) return skills;
  for (const std::string& name : allowed->second) {
    if (std::ranges::any_of(skills, [&](const tools::Skill& skill) { return lower(skill.name) == name; })) continue;
    skills.push_back(
        {.name = name, .state = SkillState::broken, .reason = "the agent's skills name it, but it was not found"});
  }
  return skills;
}

Outcome show_skills(const Call& call, bool only_faults) {
  const auto config = read_config(call);
  if (!config) return std::unexpected(config.error());
  const std::string wanted = lower(call.text("--agent"));
  if (!wanted.empty() && (*config)->find_agent(wanted) == nullptr)
    return fail("\"{}\" is not an agent. `crewd agents list` shows them.", wanted);
  Listing listing{only_faults ? "No skill is broken or lacks anything."
                              : "There are no skills. Add one as skills/NAME/SKILL.md in a workspace."};
  for (const config::Agent& agent : (*config)->agents) {
    if (!wanted.empty() && agent.id != wanted) continue;
    for (const tools::Skill& skill : skills_of(**config, agent)) {
      const bool is_unwanted = skill.state == SkillState::disabled || skill.state == SkillState::not_allowed;
      if (only_faults && (is_unwanted || skill.reason.empty())) continue;
      listing.rows.push_back({{"agent", "agent", agent.id},
                              {"name", "skill", skill.name},
                              {"state", "state", skill_state_names.at(static_cast<std::size_t>(skill.state))},
                              {"reason", "why", skill.reason},
                              {"description", skill.description},
                              {"path", only_faults ? "file" : "", skill.file.string()}});
    }
  }
  print_listing(call, listing);
  return {};
}

Outcome list_skills(const Call& call) { return show_skills(call, false); }

Outcome check_skills(const Call& call) { return show_skills(call, true); }

}  // namespace

void add_skills_verbs(Verbs& verbs) {
  const std::vector<Option> options{{"--agent", "Only this agent's", Takes::text}, json_option()};
  verbs.push_back({.name = "skills", .summary = "Show the agents' skills"});
  verbs.push_back(
      {.name = "skills list", .summary = "List each agent's skills", .options = options, .run = list_skills});
  verbs.push_back({.name = "skills check",
                   .summary = "List the skills that are broken or lack something",
                   .options = options,
                   .run = check_skills});
}

}  // namespace crewd::cli
