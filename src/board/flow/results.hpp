// What a finished round has made, for the people who asked for it.
#pragma once

#include "crewd/base/files.hpp"
#include "crewd/board/records.hpp"
#include "crewd/chat/language.hpp"

namespace crewd::board {

struct Results {
  std::string text;             ///< Paragraphs, each after a blank line.
  std::vector<fs::path> files;  ///< Under the task's folder.
};

/// Those of the round's last steps, which are input to no other: the delivery note, and the files that it names, or
/// else all in the step's folder. One short text is given in full instead. It reads a few small folders.
[[nodiscard]] Results results_of(store::Database& db, const config::Board& settings, const std::vector<SubTask>& round,
                                 chat::Language language);

/// "Mon 2027-01-04", in the task's zone.
[[nodiscard]] std::string date_in(const MainTask& task, Time time);

}  // namespace crewd::board
