// The files of a workspace that go into the prompt. An agent never answers without its rules: if one of them is there
// and cannot be read, or the workspace is missing, there is no prompt, and the error says why.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "crewd/base/files.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::agent {

inline constexpr std::array rule_files{"SOUL.md", "AGENTS.md", "IDENTITY.md", "USER.md", "TOOLS.md"};
inline constexpr const char* memory_file = "MEMORY.md";
inline constexpr const char* heartbeat_file = "HEARTBEAT.md";

/// Whether a link may be followed out of its workspace, to this real path; if not, why.
using LinkCheck = std::function<Result<>(const fs::path& link, const fs::path& target)>;

/// The bytes of a file in a workspace; empty when there is nothing of that name. Without a check, no link leads out.
[[nodiscard]] Result<std::optional<std::string>> read_workspace_file(const fs::path& workspace, const std::string& name,
                                                                     std::size_t limit, const LinkCheck& check);

/// A sub-agent gets only AGENTS.md and TOOLS.md.
enum class RoleScope { visitor, subagent, without_memory, whole };

struct RoleFiles {
  struct Warning {
    std::string file;
    std::string message;
  };

  std::string rules;
  std::string memory;
  /// What was cut to fit, and a MEMORY.md that cannot be read.
  std::vector<Warning> warnings;
};

/// It blocks.
[[nodiscard]] Result<RoleFiles> read_role_files(const config::Agent& agent, const config::Turns& limits,
                                                RoleScope scope, const LinkCheck& check,
                                                std::span<const std::string> extra_patterns = {});

}  // namespace crewd::agent
