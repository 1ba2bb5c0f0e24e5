// Tables, laid out for a code block.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace crewd::platform {

struct Cell {
  std::string text;
  std::size_t width = 0;  ///< As shown, which escapes and wide characters make differ from its size.
  bool right_aligned = false;
};
using Table = std::vector<std::vector<Cell>>;

/// One line for each row, and a rule under the first.
[[nodiscard]] std::string lay_out(const Table& table);

}  // namespace crewd::platform
