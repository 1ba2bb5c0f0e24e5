// Edits to JSON5 text that leave every other byte alone. What is added follows the file's quotes, indentation, commas
// and line ends. Pure functions; the nodes must have been parsed from `text`.
#pragma once

#include <string>
#include <string_view>

#include "crewd/config/node.hpp"

namespace crewd::config {

struct ParsedText {
  std::string_view text;
  const Node& root;
};

[[nodiscard]] std::string with_replaced(ParsedText file, const Node& target, const Json& value);
/// After the last member or element. `key` counts only in an object.
[[nodiscard]] std::string with_appended(ParsedText file, const Node& container, std::string_view key,
                                        const Json& value);
[[nodiscard]] std::string with_prepended(ParsedText file, const Node& array, const Json& value);
/// The comments around it stay.
[[nodiscard]] std::string with_removed(ParsedText file, const Node& container, const Node& child);

}  // namespace crewd::config
