// Markdown in a platform's own markup, and cut to its size. Use from the event loop only.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace crewd::platform {

/// A line of its own that opens or closes a code block.
inline constexpr std::string_view code_fence = "```";

/// Escapes &, < and >.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// A markup in which escape_markup() makes text safe. Headings become bold, lists get bullets, and tables become code.
struct Dialect {
  struct Marks {
    std::string_view open;
    std::string_view close;
  };
  Marks bold;
  Marks italic;
  Marks struck;
  Marks code;
  Marks quote;
  std::string_view quoted_line;  ///< Before each line of a quote.
  /// Its marks are punctuation, which is seen only apart from words, and three backticks are a fence wherever they are.
  bool marks_are_text = false;
  std::string_view own_scheme;  ///< Of the links that open the platform's own app.
  /// From a language, which may be empty and is safe, and escaped lines.
  std::function<std::string(std::string_view language, std::string_view escaped)> code_block;
  /// From an address on the web and a label, which may be empty. Neither is escaped.
  std::function<std::string(std::string_view url, std::string_view label)> link;
  /// From "@ID" or "#ID". Empty leaves it as text.
  std::function<std::string(std::string_view target)> mention;
};

/// Every "<" in the result is the dialect's own, so a model cannot write markup. Emphasis is closed at the end of each
/// line. A text that would be slow to parse is only escaped.
[[nodiscard]] std::string render_markdown(std::string_view markdown, const Dialect& dialect);

/// For a platform that shows Markdown but no tables: the same text, with each table laid out in a code block.
[[nodiscard]] std::string tables_as_code(std::string_view markdown);

struct Splitting {
  std::size_t limit = 0;      ///< 32 if that is more.
  bool utf16 = false;         ///< The limit counts UTF-16 units rather than bytes.
  bool html = false;          ///< Tags do not count, and are closed and reopened at a cut, as fences are otherwise.
  std::size_t max_lines = 0;  ///< Outside code; 0 for any number.
};

/// Cuts in linear time: between paragraphs if it can, else lines, else words, else characters, and never inside a
/// `<token>` or an `&escape;` that fits in a part.
[[nodiscard]] std::vector<std::string> split_text(std::string_view text, Splitting how);

}  // namespace crewd::platform
