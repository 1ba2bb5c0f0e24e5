// What people are told of changes, as Markdown that also reads well in a terminal. Pure.
#pragma once

#include <string>
#include <vector>

#include "crewd/chat/language.hpp"

#include "restore.hpp"

namespace crewd::undo {

/// "builder's turn of 2027-01-04 18:02 (3fa9c1d2)"
[[nodiscard]] std::string title_of(const Author& author, chat::Language in);
/// The first few, and how many more there are.
[[nodiscard]] std::string some_of(const std::vector<std::string>& paths, chat::Language in);
/// The folder, and a line for each kind of change.
[[nodiscard]] std::string changes_in(const Record& record, chat::Language in);
[[nodiscard]] std::string in_words(const Exceptions& exceptions, chat::Language in);

}  // namespace crewd::undo
