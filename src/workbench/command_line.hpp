// A shell line, read far enough to say which programs it names and whether it holds anything that a rule must not
// cover. The sandbox is what confines a command; this only decides what is added to it, and errs towards less.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crewd::workbench {

struct ShellWord {
  std::string text;     ///< Without its quotes.
  bool literal = true;  ///< The shell passes it on unchanged: no variable, substitution, glob or brace.
};

struct SimpleCommand {
  std::vector<ShellWord> words;  ///< Never empty. Assignments before the program are left out.
  bool has_assignments = false;
  std::vector<std::string> documents;  ///< Its here-documents and here-strings.
};

struct CommandLine {
  /// Those inside substitutions too.
  std::vector<SimpleCommand> commands;
  /// Nothing but literal words, joined by `&&`, `;` or new lines, with no redirection but `2>&1` or to /dev/null.
  bool plain = true;
  /// The rest of the line, from where it is nested too deeply to be read.
  std::string unread;
};

[[nodiscard]] CommandLine parse_command_line(std::string_view text);

/// The word as a shell must be given it.
[[nodiscard]] std::string shell_quoted(std::string_view word);

}  // namespace crewd::workbench
