// How a chat command is written, apart from which commands there are.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace crewd::intake {

struct Spelling {
  std::string name;  ///< In lower case.
  std::string argument;
};

/// Empty unless the text starts with a slash or a bang, and then a word.
[[nodiscard]] std::optional<Spelling> spelt_as_command(std::string_view text);

}  // namespace crewd::intake
