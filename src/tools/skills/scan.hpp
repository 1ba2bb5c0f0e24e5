// Where skills are looked for.
#pragma once

#include "crewd/tools/skills.hpp"

#include "front_matter.hpp"

namespace crewd::tools {

inline constexpr std::size_t max_skill_bytes = 256'000;

/// Of two skills with one name, the one under the earlier root is used.
[[nodiscard]] std::vector<fs::path> skill_roots(const config::Snapshot& config, const config::Agent& agent);

/// How a skill with this header would stand for the agent, if it were at `file`.
[[nodiscard]] Skill judge_skill(const config::Snapshot& config, const config::Agent& agent, const SkillHeader& header,
                                const fs::path& file);

}  // namespace crewd::tools
