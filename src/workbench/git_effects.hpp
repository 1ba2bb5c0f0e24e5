// What a `git push` would do, told from its line, for a push that the proxy cannot read: one over SSH, to a folder, or
// from the host. Whatever cannot be told counts as done. Pure functions.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "effects.hpp"
#include "invocation.hpp"

namespace crewd::workbench {

/// What decides where a push goes, besides its arguments.
struct Repository {
  std::string branch;  ///< Empty when it is not known.
  /// Its settings can send any push to any branch.
  bool redirects_pushes = false;
  bool follows_tags = false;
  /// Where each local branch is pushed, when push.default is "upstream".
  std::map<std::string, std::string, std::less<>> upstreams;
  std::set<std::string, std::less<>> tags;
  std::vector<std::string> remotes;  ///< Their URLs for pushing.
  /// The proxy reads every push to those, so the line need not be.
  bool watched = false;
};

/// A shell script that prints what parse_repository() reads, for the repository that it is run in.
extern const std::string_view describe_repository;
/// If the script did not run, the repository is taken to send pushes anywhere.
[[nodiscard]] Repository parse_repository(std::string_view description);

[[nodiscard]] Effects git_effects(const ProgramCall& git, const Repository& repository,
                                  std::span<const std::string> main_branches);

}  // namespace crewd::workbench
