#include "markdown_limits.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>

#include "crewd/base/text.hpp"

namespace crewd::platform {
namespace {

constexpr std::size_t max_nesting_columns = 80;
/// A step is one hop along one of the parser's linked lists, or one byte read again.
constexpr std::uint64_t max_parser_steps = 16'000'000;
constexpr std::uint64_t steps_per_node = 200;
constexpr std::uint64_t steps_per_nesting_column = 4;

/// The column of the line's last quote or list marker, which no nesting can be deeper than.
std::size_t nesting_columns(std::string_view line) {
  const std::string_view prefix = line.substr(0, line.find_first_not_of(" \t>-+*.)0123456789"));
  std::size_t column = 0;
  std::size_t last_marker = 0;
  for (std::size_t index = 0; index < prefix.size(); ++index) {
    const char c = prefix[index];
    const bool ends_word = index + 1 == line.size() || line[index + 1] == ' ' || line[index + 1] == '\t';
    column += c == '\t' ? 4 : 1;
    if (c == '>' || (ends_word && std::string_view("-+*.)").contains(c))) last_marker = column;
    if (!ends_word && std::string_view("-+*.)").contains(c)) break;
  }
  return last_marker;
}

/// The marks that may open or close a span. The "_" of snake_case does neither.
std::uint64_t span_marks(std::string_view line) {
  const auto is_letter = [&](std::size_t index) {
    return index < line.size() && std::isalnum(static_cast<unsigned char>(line[index])) != 0;
  };
  std::uint64_t marks = 0;
  for (std::size_t index = 0; index < line.size(); ++index) {
    const char c = line[index];
    if (c == '*' || c == '~' || c == '[' || c == ']') ++marks;
    if (c == '_' && !(is_letter(index - 1) && is_letter(index + 1))) ++marks;
  }
  return marks;
}

/// Dashes alone underline a heading.
bool may_be_table_rule(std::string_view line) {
  return line.contains('-') && line.find_first_of("|:\v\f") != std::string_view::npos &&
         line.find_first_not_of("|-:> \t\v\f") == std::string_view::npos;
}

/// The lines since the last blank one. No paragraph, table or link definition reaches further back.
struct LineBlock {
  std::uint64_t bytes = 0;
  std::uint64_t marks = 0;
  std::uint64_t columns = 0;
  std::uint64_t steps_as_rows = 0;
  bool defines_link = false;
};

/// Adds a line that is not blank, and returns the most steps that it can cost.
std::uint64_t steps_to_add(LineBlock& block, std::string_view line) {
  const std::uint64_t marks = span_marks(line);
  const auto pipes = static_cast<std::uint64_t>(std::ranges::count(line, '|'));
  const bool is_rule = may_be_table_rule(line);
  block.bytes += line.size() + 1;
  block.marks += marks;
  block.defines_link = block.defines_link || line.contains("]:");
  if (is_rule) block.columns = std::max(block.columns, pipes + 1);
  block.steps_as_rows += pipes * pipes + (pipes + 1) * steps_per_node + block.bytes;
  // A mark is tried against those before it, and a cell is appended by walking its row. A short row is filled up with
  // empty cells, and a rule has every line above it read as a row.
  return marks * block.marks + pipes * pipes + block.columns * steps_per_node + (is_rule ? block.steps_as_rows : 0);
}

}  // namespace

bool parses_quickly(std::string_view markdown) {
  std::uint64_t steps = 0;
  std::uint64_t longest_definition = 0;
  std::size_t deepest = 0;
  LineBlock block;
  for (const std::string_view line : lines(markdown)) {
    deepest = std::max(deepest, nesting_columns(line));
    steps += deepest * steps_per_nesting_column;
    if (line.find_first_not_of(" \t") == std::string_view::npos) {
      block = {};
    } else {
      steps += steps_to_add(block, line);
    }
    if (block.defines_link) longest_definition = std::max(longest_definition, block.bytes);
  }
  // Every use of a definition gets a copy of it.
  steps += longest_definition * static_cast<std::uint64_t>(std::ranges::count(markdown, '['));
  return deepest <= max_nesting_columns && steps <= max_parser_steps;
}

}  // namespace crewd::platform
