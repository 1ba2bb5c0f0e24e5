// Changing one setting as a person names it, in whichever of the two files it belongs. These block on files.
#pragma once

#include <string_view>

#include "crewd/config/draft.hpp"

namespace crewd::setup {

struct SettingChange {
  std::string_view path;  ///< One that ends in "[]" appends to that list.
  Json value;
  bool force = false;  ///< A new name is meant, however close it is to another.
};

/// Makes the change in the draft and checks it. A probable typo is refused.
Result<> draft_setting(config::Draft& draft, const SettingChange& change);
Result<> draft_removal(config::Draft& draft, std::string_view path);

/// Adds to the end of a list, unless it is there already. A role's unwritten `delegatesTo` keeps its usual members.
Result<> append_to(config::Draft& draft, const config::KeyPath& list, const Json& value);

/// agents.entries, or in an older file agents.list.
[[nodiscard]] config::KeyPath agents_path(const config::Draft& draft);
/// The ids that openclaw.json gives its agents, as a map or as a list, in lower case and in the order of
/// Draft::written().
[[nodiscard]] std::vector<std::string> written_agents(const config::Draft& draft);

}  // namespace crewd::setup
