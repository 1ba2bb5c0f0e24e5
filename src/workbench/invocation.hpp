// One program and its arguments, as rules and confirm lists see them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "command_line.hpp"

namespace crewd::workbench {

using ShellWords = std::span<const ShellWord>;

struct ProgramCall {
  std::string_view program;  ///< Without its folder.
  /// For git, from the subcommand on.
  ShellWords arguments;
  std::vector<std::string> folders;  ///< git's -C.
  bool reconfigured = false;         ///< git has some other option before its subcommand, such as -c.

  /// Refers to `words`, which must not be empty.
  [[nodiscard]] static ProgramCall of(ShellWords words);
  [[nodiscard]] std::string_view subcommand() const {
    return arguments.empty() ? std::string_view() : arguments.front().text;
  }
  /// Whether it runs another program that its arguments name: a shell, an interpreter, `env`, `sudo`, `npx`.
  [[nodiscard]] bool is_wrapper() const;
};

/// Whether `word` is among words that spaces separate.
[[nodiscard]] bool is_one_of(std::string_view word, std::string_view words);

/// Whether `word` is this long option, with or without a value, in any abbreviation that git would accept.
[[nodiscard]] bool is_long_option(std::string_view word, std::string_view option);

/// Whether `word` is a bundle of short options that holds one of these letters.
[[nodiscard]] bool has_short_option(std::string_view word, std::string_view letters);

/// The words of a rule or of an entry in a confirm list; none unless it is one plain command.
[[nodiscard]] std::vector<ShellWord> words_of_entry(std::string_view entry);

}  // namespace crewd::workbench
