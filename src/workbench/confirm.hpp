// Confirm lists, as far as a line shows them; the proxy checks what is really sent. Every command of a line is looked
// at, inside substitutions and behind wrappers too. Pure functions.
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
  std::string what;  ///< "push or merge to a main branch"
  Effects effects;   ///< All that an approval of the line allows.
};

/// With `behind_proxy`, a push from a watched repository is left to the proxy.
[[nodiscard]] std::optional<Confirmation> confirmation_for(const CommandLine& line, const Repositories& repositories,
                                                           const config::Autonomy& autonomy, bool behind_proxy = false);

}  // namespace crewd::workbench
