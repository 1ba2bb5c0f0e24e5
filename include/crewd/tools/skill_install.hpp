// Installing a skill from a folder or a git repository. Only plain files are copied, and nothing of the skill's is run.
#pragma once

#include <string>

#include "crewd/base/task.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::tools {

struct SkillSource {
  std::string location;  ///< A folder, or a repository's URL.
  bool is_git = false;
  std::string ref;   ///< A branch, a tag or a commit; empty for the default branch.
  std::string path;  ///< The skill's folder in it. Not needed where there is one skill.
};

/// Also takes `git:OWNER/REPO@REF`, and the address of a folder on GitHub. A `ref` or `path` that is given wins.
[[nodiscard]] Result<SkillSource> read_skill_source(std::string_view text, std::string_view ref, std::string_view path);

struct SkillOrder {
  SkillSource source;
  std::string agent;        ///< Into its workspace; empty for the folder that all agents share.
  std::string folder_name;  ///< Empty for the skill's own name.
  bool replace = false;
  bool dry_run = false;
  /// Git has the user's own settings and credentials. Otherwise it has none, and follows no redirect.
  bool as_user = false;
};

/// All of the skill or none. Gives a report: where it went, what it needs, and who can use it.
Task<Result<std::string>> install_skill(const config::Snapshot& config, SkillOrder order);

}  // namespace crewd::tools
