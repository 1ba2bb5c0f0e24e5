// Asking an owner for hosts, and for a skill's key to be sent to them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crewd/permissions/approvals.hpp"

#include "shell.hpp"

namespace crewd::workbench {

using NamedSkills = std::vector<const permissions::SkillVariables*>;

[[nodiscard]] bool is_among(const NamedSkills& skills, std::string_view name);
/// Those whose folder or one of whose variables the text names.
[[nodiscard]] NamedSkills skills_named_in(std::string_view text, const permissions::Boundary& boundary);

struct HostUse {
  std::string tool;
  std::string first;  ///< What the hosts are first wanted for, as the card shows it.
};

/// Empty when the hosts are admitted already, with the keys of `skills`.
[[nodiscard]] Result<std::optional<permissions::Request>> request_for_hosts(const CommandScope& scope,
                                                                            std::span<const std::string> hosts,
                                                                            const NamedSkills& skills,
                                                                            const HostUse& use);

}  // namespace crewd::workbench
