// Inline keyboards. A button carries 64 bytes, so a longer command is stored, and the button carries its key.
#pragma once

#include <span>
#include <string>

#include "crewd/chat/message.hpp"
#include "crewd/platform/state.hpp"

namespace crewd::telegram {

/// Before keyboard_of() is shown.
Task<Result<>> store_long_commands(platform::State state, std::vector<chat::Button> buttons);
/// For `reply_markup`.
[[nodiscard]] Json keyboard_of(std::span<const chat::Button> buttons);
[[nodiscard]] std::string command_of(const platform::State& state, const std::string& data);

}  // namespace crewd::telegram
