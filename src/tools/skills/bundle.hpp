// A skill's files, read from a source that is not trusted.
#pragma once

#include "crewd/base/files.hpp"
#include "crewd/tools/skill_install.hpp"

namespace crewd::tools {

struct SkillFile {
  std::string path;  ///< Relative, and it stays inside the skill's folder.
  bool executable = false;
  std::string content;
};

struct SkillBundle {
  std::string name;              ///< Of the folder or the repository that it came from.
  std::string commit;            ///< Empty for a folder.
  std::vector<SkillFile> files;  ///< SKILL.md is the first.
  std::vector<std::string> left_out;
};

/// These block. `repository` is the bare one that fetch_skill() has filled.
[[nodiscard]] Result<SkillBundle> read_skill_folder(const SkillSource& source);
[[nodiscard]] Result<SkillBundle> read_fetched_skill(const SkillSource& source, const fs::path& repository);

/// Fetches one commit into the empty folder `repository`, within limits of size and time.
Task<Result<>> fetch_skill(const SkillOrder& order, const Environment& environment, const fs::path& repository);

}  // namespace crewd::tools
