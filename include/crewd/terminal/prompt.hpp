// Questions at the terminal. They block, so ask only while nothing else is running.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace crewd::terminal {

enum class Echo { on, off };

/// The answer, trimmed. Unset at the end of input.
[[nodiscard]] std::optional<std::string> ask_user(std::string_view question, Echo echo = Echo::on);
/// Adds "[y/N]". False where there is no terminal to ask.
[[nodiscard]] bool confirms(std::string_view question);

}  // namespace crewd::terminal
