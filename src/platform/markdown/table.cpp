#include "table.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::platform {
namespace {

/// A wider cell sticks out, instead of padding every other row to its width.
constexpr std::size_t max_column_width = 80;

std::string lay_out_row(const std::vector<Cell>& row, const std::vector<std::size_t>& widths) {
  std::string line;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const Cell& cell = row[column];
    const std::string padding(widths[column] - std::min(cell.width, widths[column]), ' ');
    if (column > 0) line += " | ";
    line += cell.right_aligned ? padding + cell.text : cell.text + padding;
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

}  // namespace

std::string lay_out(const Table& table) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], std::min(row[column].width, max_column_width));
    }
  }
  std::vector<std::string> rule;
  rule.reserve(widths.size());
  for (const std::size_t width : widths) rule.emplace_back(width, '-');

  std::vector<std::string> rows;
  for (const auto& row : table) {
    rows.push_back(lay_out_row(row, widths));
    if (rows.size() == 1) rows.push_back(join(rule, "-+-"));
  }
  return join(rows, "\n");
}

}  // namespace crewd::platform
