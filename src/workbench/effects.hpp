// What is hard to take back, by the names that a confirm list has for it.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace crewd::workbench {

inline constexpr const char* changes_main = "@main";
inline constexpr const char* deletes_branch = "@delete-branch";
inline constexpr const char* makes_release = "@release";
inline constexpr const char* forces_push = "@force-push";
inline constexpr const char* pushes = "git push";
inline constexpr const char* opens_pull_request = "gh pr create";
/// On no list, and always confirmed: what a GitHub token can change besides code, issues and pull requests.
inline constexpr const char* changes_account = "@account";

using Effects = std::set<std::string, std::less<>>;

/// For a push that cannot be read.
[[nodiscard]] Effects any_push();
/// Those that need an owner under this confirm list.
[[nodiscard]] Effects to_confirm(Effects effects, std::span<const std::string> confirm);
/// "push or merge to a main branch, and force a push"
[[nodiscard]] std::string in_words(const Effects& effects);

}  // namespace crewd::workbench
