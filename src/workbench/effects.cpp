#include "effects.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "crewd/base/text.hpp"

namespace crewd::workbench {

Effects any_push() { return {pushes, changes_main, deletes_branch, makes_release, forces_push}; }

Effects to_confirm(Effects effects, std::span<const std::string> confirm) {
  std::erase_if(
      effects, [&](const std::string& one) { return one != changes_account && std::ranges::count(confirm, one) == 0; });
  return effects;
}

std::string in_words(const Effects& effects) {
  constexpr auto wordings = std::to_array<std::pair<const char*, const char*>>({
      {changes_main, "push or merge to a main branch"},
      {forces_push, "force a push"},
      {deletes_branch, "delete a branch"},
      {makes_release, "publish a release"},
      {changes_account, "change a repository or an account on GitHub"},
  });
  std::vector<std::string> words;
  for (const auto& [effect, wording] : wordings) {
    if (effects.contains(effect)) words.emplace_back(wording);
  }
  return words.empty() ? "run a command on its confirm list" : join(words, ", and ");
}

}  // namespace crewd::workbench
