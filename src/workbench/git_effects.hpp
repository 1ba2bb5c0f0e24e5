// What a git command would do that is hard to take back. Whatever cannot be told counts as done. Pure functions.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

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
};

/// A shell script that prints what parse_repository() reads, for the repository that it is run in.
extern const std::string_view describe_repository;
/// If the script did not run, the repository is taken to send pushes anywhere.
[[nodiscard]] Repository parse_repository(std::string_view description);

/// The names that a confirm list has for effects.
inline constexpr std::string_view changes_main = "@main";
inline constexpr std::string_view deletes_branch = "@delete-branch";
inline constexpr std::string_view makes_release = "@release";
inline constexpr std::string_view forces_push = "@force-push";

using Effects = std::set<std::string_view>;

[[nodiscard]] Effects git_effects(const ProgramCall& git, const Repository& repository,
                                  std::span<const std::string> main_branches);

}  // namespace crewd::workbench
