// Everything that the command line prints goes through here, so that no text can steer the terminal or show a secret.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/json.hpp"

namespace crewd::terminal {

/// Shown only on a terminal, and not with NO_COLOR.
enum class Style { plain, strong, faint, good, warning, bad };

/// Control characters other than line feed and tab become escapes such as `\u001b`, so JSON stays JSON.
[[nodiscard]] std::string printable(std::string_view text);

/// To standard output, at once.
void print(std::string_view text, Style style = Style::plain);
/// To standard error.
void print_aside(std::string_view text, Style style = Style::plain);
void print_json(const Json& json);
/// One line of a report: a label in a column of its own, then the text.
void print_field(std::string_view label, std::string_view text, Style style = Style::plain);

[[nodiscard]] bool prints_to_terminal();
/// A person is at the keyboard and sees the output.
[[nodiscard]] bool is_interactive();

}  // namespace crewd::terminal
