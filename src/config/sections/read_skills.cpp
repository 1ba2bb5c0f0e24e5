// skills, and each agent's list of them.
#include "crewd/base/text.hpp"
#include "crewd/config/skills.hpp"

#include "../sections.hpp"
#include "tool_lists.hpp"

namespace crewd::config {
namespace {

SkillEntry read_skill_entry(const Setting& section, SecretRefs& secrets) {
  SkillEntry entry{.enabled = section.guard("enabled").left_on()};
  if (const Setting key = section["apiKey"]; key && entry.enabled) entry.api_key = secrets.read(key).value_or("");
  for (const Setting& one : section["env"].members()) {
    if (const auto value = one.text()) entry.environment[one.key()] = *value;
  }
  // Free-form, for the skill's own `requires.config`.
  section["config"];
  return entry;
}

}  // namespace

void read_skills(const Sources& sources, Snapshot& snapshot) {
  const Setting section = sources.openclaw["skills"];
  auto skills = std::make_shared<Skills>();
  for (const Setting& entry : section["entries"].members()) {
    if (!entry.node().is_comment())
      skills->entries[lower(trim(entry.key()))] = read_skill_entry(entry, sources.secrets);
  }
  for (const std::string& folder : section["load"]["extraDirs"].texts())
    skills->extra_folders.push_back(resolve_path(folder, snapshot.paths.home, snapshot.paths.config.parent_path()));
  skills->allowed_bundled = read_allowed(section.guard("allowBundled"));
  section["limits"]["maxSkillsInPrompt"].read(skills->max_listed, 0, 10'000);
  section["limits"]["maxSkillsPromptChars"].read(skills->max_prompt_bytes, 0, 1'000'000);
  const Setting usual = sources.openclaw["agents"]["defaults"].guard("skills");
  for (const Agent& agent : snapshot.agents) {
    if (const Setting list = agent_entry(sources, agent.id).guard("skills").otherwise(usual))
      skills->allowed[agent.id] = read_allowed(list);
  }
  snapshot.skills = std::move(skills);
}

}  // namespace crewd::config
