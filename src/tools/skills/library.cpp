#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/base/stamp.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/skills.hpp"
#include "crewd/permissions/policy.hpp"

#include "scan.hpp"

namespace crewd::tools {
namespace {

/// The pause between two checks grows with the number of stamps, so checking takes the same small share of the time
/// however many skills there are.
constexpr Duration pause_per_stamp = 2ms;
constexpr std::size_t shortest_skill_description = 80;

std::string skill_field(std::string_view text) { return replace_all(text, "<", "&lt;"); }

std::string skill_line(const Skill& skill, std::size_t description_bytes) {
  return fmt::format("- {} ({}): {}\n", skill_field(skill.name), skill_field(excerpt(skill.file.string(), 4096)),
                     skill_field(excerpt(skill.description, description_bytes)));
}

/// Descriptions are shortened before any skill is left out.
std::string skill_list(std::span<const Skill* const> skills, const config::Skills& limits) {
  const std::size_t wanted = std::min(skills.size(), limits.max_listed);
  for (std::size_t description_bytes = 4096;; description_bytes = description_bytes * 3 / 4) {
    std::string list;
    std::size_t count = 0;
    for (; count < wanted; ++count) {
      const std::string line = skill_line(*skills[count], description_bytes);
      if (list.size() + line.size() > limits.max_prompt_bytes) break;
      list += line;
    }
    if (count < wanted && description_bytes > shortest_skill_description) continue;
    return count == skills.size() ? list : fmt::format("{}({} more do not fit here.)\n", list, skills.size() - count);
  }
}

}  // namespace

bool SkillLibrary::is_fresh(const agent::Turn& turn) {
  Shelf& shelf = shelves_[turn.session.agent];
  if (shelf.config.lock() != turn.config) return false;
  if (clock_.awake() < shelf.next_check) return true;
  const auto unchanged = [](const auto& stamp) { return stamp_of(stamp.first) == stamp.second; };
  if (!std::ranges::all_of(shelf.scan.stamps, unchanged)) return false;
  shelf.next_check = clock_.awake() + pause_per_stamp * std::ssize(shelf.scan.stamps);
  return true;
}

Task<> SkillLibrary::refresh(const agent::Turn& turn) {
  if (is_fresh(turn)) co_return;
  const config::Agent& agent = *turn.agent();
  SkillScan scan;
  for (const fs::path& root : skill_roots(*turn.config, agent)) scan.stamps[root] = stamp_of(root);
  if (std::ranges::any_of(scan.stamps, [](const auto& stamp) { return !stamp.second.empty(); }))
    co_await offload([&] { scan = scan_skills(*turn.config, agent); });
  for (const Skill& skill : scan.skills) {
    if (skill.state == Skill::State::broken)
      log::warn("The skill {} is left out: {}", skill.file.string(), skill.reason);
    if (skill.state == Skill::State::ready && !skill.reason.empty())
      log::warn("The skill {}: {}", skill.file.string(), skill.reason);
  }
  shelves_[agent.id] = {turn.config, std::move(scan)};
}

std::vector<const Skill*> SkillLibrary::usable(const agent::Turn& turn) const {
  const auto shelf = shelves_.find(turn.session.agent);
  if (shelf == shelves_.end()) return {};
  std::vector<const Skill*> skills;
  for (const Skill& skill : shelf->second.scan.skills) {
    if (skill.state == Skill::State::ready && permissions::channel_allows_skill(turn, skill.name))
      skills.push_back(&skill);
  }
  return skills;
}

std::string SkillLibrary::prompt(const agent::Turn& turn) {
  std::vector<const Skill*> skills = usable(turn);
  std::erase_if(skills, [](const Skill* skill) { return !skill->listed; });
  if (skills.empty()) return {};
  return fmt::format(
      "## Skills\nWhen one fits the task, read its file first and follow it. In that file, {{baseDir}} and relative "
      "paths mean its folder.\n<available_skills>\n{}</available_skills>\n\n",
      skill_list(skills, *turn.config->skills));
}

void SkillLibrary::extend_boundary(const agent::Turn& turn, permissions::Boundary& boundary) const {
  for (const Skill* skill : usable(turn)) {
    boundary.offer(skill->own);
    boundary.offer(skill->variables);
    if (!skill->key.empty() && !boundary.resolve(skill->file.string(), permissions::Access::write))
      boundary.offer(skill->key);
    // The workspace is open already, and what is hidden inside it must stay so.
    if (!permissions::is_within(skill->file, boundary.workspace()))
      boundary.add(skill->file.parent_path(), permissions::Access::read);
  }
}

}  // namespace crewd::tools
