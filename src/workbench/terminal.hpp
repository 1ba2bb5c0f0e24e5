// A terminal's keys and output, as text. Pure functions.
#pragma once

#include <string>
#include <string_view>

namespace crewd::workbench {

/// The bytes for a key such as "Enter", "Up", "C-c" or "M-x". Any other text is typed as it is.
[[nodiscard]] std::string key_bytes(std::string_view key);

/// Without escape codes and carriage returns. What is given for a text is the start of what is given for a longer one.
[[nodiscard]] std::string without_escapes(std::string_view output);

}  // namespace crewd::workbench
