// What people are told of changes, as Markdown that also reads well in a terminal. Pure.
#pragma once

#include <string>
#include <vector>

#include "restore.hpp"

namespace crewd::undo {

/// "builder's turn of 2027-01-04 18:02 (3fa9c1d2)"
[[nodiscard]] std::string title_of(const Author& author);
/// The first few, and how many more there are.
[[nodiscard]] std::string some_of(const std::vector<std::string>& paths);
/// The folder, and a line for each kind of change.
[[nodiscard]] std::string changes_in(const Record& record);
[[nodiscard]] std::string in_words(const Exceptions& exceptions);

}  // namespace crewd::undo
