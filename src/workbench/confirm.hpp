// Confirm lists: the commands that need an owner whatever the rules say. Every command of a line is looked at, inside
// substitutions and behind wrappers too. Pure functions.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "crewd/config/autonomy.hpp"

#include "git_effects.hpp"

namespace crewd::workbench {

/// By the `cd` commands that lead to each from the line's own folder, which is "".
using Repositories = std::map<std::string, Repository, std::less<>>;

/// The repositories that confirmation_for() needs to know of. A missing one makes it assume the worst.
[[nodiscard]] std::set<std::string> repositories_to_describe(const CommandLine& line);

struct Confirmation {
  std::string what;     ///< "push or merge to a main branch"
  bool remote = false;  ///< It is pointless without the network.
};

[[nodiscard]] std::optional<Confirmation> confirmation_for(const CommandLine& line, const Repositories& repositories,
                                                           const config::Autonomy& autonomy);

}  // namespace crewd::workbench
