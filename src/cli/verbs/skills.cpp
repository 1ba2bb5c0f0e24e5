// crewd skills list, crewd skills check, crewd skills install
#include "crewd/tools/skills.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/config/skills.hpp"
#include "crewd/tools/skill_install.hpp"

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
  CREWD_TRY(const auto& config, read_config(call));
  const std::string wanted = lower(call.text("--agent"));
  if (!wanted.empty()) CREWD_TRY(config->named_agent(wanted));
  Listing listing{only_faults ? "No skill is broken or lacks anything."
                              : "There are no skills. Add one with `crewd skills install`."};
  for (const config::Agent& agent : config->agents) {
    if (!wanted.empty() && agent.id != wanted) continue;
    for (const tools::Skill& skill : skills_of(*config, agent)) {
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

Task<Outcome> install_skill(const Call& call) {
  if (call.has("--global") && call.has("--agent"))
    co_return exit_with(Exit::Code::usage, "Give --global or --agent, not both.");
  CREWD_CO_TRY(const auto& config, read_config(call));
  CREWD_CO_TRY(auto&& source, tools::read_skill_source(call.text("source"), call.text("--ref"), call.text("--path")));
  tools::SkillOrder order{.source = std::move(source),
                          .agent = lower(call.text("--agent")),
                          .folder_name = call.text("--as"),
                          .replace = call.has("--force"),
                          .dry_run = call.has("--dry-run"),
                          .as_user = true};
  CREWD_CO_TRY(const auto& report, co_await tools::install_skill(*config, std::move(order)));
  print(report);
  co_return Outcome();
}

}  // namespace

void add_skills_verbs(Verbs& verbs) {
  const std::vector<Option> options{{"--agent", "Only this agent's", Takes::text}, json_option()};
  verbs.push_back({.name = "skills", .summary = "Show and install the agents' skills"});
  verbs.push_back({.name = "skills install",
                   .summary = "Install a skill from a folder or a git URL, and show what it needs",
                   .options = {{"source", "A folder, a git URL, or git:OWNER/REPO@REF on GitHub", Takes::text, true},
                               {"--path", "The skill's folder, in a source that has several", Takes::text},
                               {"--ref", "A branch, a tag or a commit", Takes::text},
                               {"--agent", "For this agent alone, in its workspace", Takes::text},
                               {"--global", "For every agent, which is the default"},
                               {"--as", "The name of its folder", Takes::text},
                               {"--force", "Replace the one that is there"},
                               {"--dry-run", "Show what it needs, and install nothing"}},
                   .run = install_skill});
  verbs.push_back(
      {.name = "skills list", .summary = "List each agent's skills", .options = options, .run = list_skills});
  verbs.push_back({.name = "skills check",
                   .summary = "List the skills that are broken or lack something",
                   .options = options,
                   .run = check_skills});
}

}  // namespace crewd::cli
