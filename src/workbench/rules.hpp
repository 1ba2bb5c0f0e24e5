// Standing rules for commands. A rule covers one program's leading arguments: never a bare shell, a force flag,
// an assignment, a substitution or another command on the same line. Pure functions.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crewd/config/autonomy.hpp"

#include "command_line.hpp"

namespace crewd::workbench {

struct Coverage {
  std::vector<std::string> rules;
  /// Only those that every one of the rules names, since all commands of a line share one environment.
  std::vector<std::string> secrets;
};

/// Set when each command of the line is covered by a rule, or is a `cd`.
[[nodiscard]] std::optional<Coverage> coverage_of(const CommandLine& line, std::span<const config::CommandRule> rules);

/// The rule that "Always allow" would add, when one could cover the line.
[[nodiscard]] std::optional<std::string> rule_to_offer(const CommandLine& line);

/// The secrets that the rules name for the line's programs: what the line is given if an owner approves it.
[[nodiscard]] std::vector<std::string> secrets_for_programs(const CommandLine& line,
                                                            std::span<const config::CommandRule> rules);

}  // namespace crewd::workbench
