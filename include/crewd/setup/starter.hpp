// The starter crew: the project's workspaces/ and shared/ folders, and a configuration that names them.
#pragma once

#include <string>
#include <vector>

#include "crewd/base/result.hpp"
#include "crewd/setup/model_choice.hpp"

namespace crewd::setup {

struct StarterMember {
  std::string id;
  std::string name;
};

[[nodiscard]] std::filesystem::path starter_workspace(const config::Paths& paths, std::string_view id);
Result<> write_if_absent(const std::filesystem::path& path, std::string_view content);

/// Writes the files that are missing, the configuration last, and never changes one. Returns the agents' ids.
Result<std::vector<std::string>> install_starter_crew(const config::Paths& paths, const ModelChoice& model,
                                                      const std::vector<StarterMember>& others);

/// The ids of the starter crew, which are also the usual roles.
[[nodiscard]] std::vector<std::string> starter_roles();
/// Writes those of the role's files that the workspace lacks. Any other role has none.
Result<> install_starter_role(std::string_view role, const std::filesystem::path& workspace);

/// The team that `crewd init --board` adds to the starter crew.
[[nodiscard]] std::vector<StarterMember> board_team();

/// The section of crewd.json that gives the team its roles.
[[nodiscard]] std::string board_settings();

/// Writes the team's workspaces and crewd.json, where they are missing.
Result<> install_board_team(const config::Paths& paths);

}  // namespace crewd::setup
