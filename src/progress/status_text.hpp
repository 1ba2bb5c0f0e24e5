// The words of a status message. Pure functions.
#pragma once

#include <functional>

#include "crewd/agent/usage.hpp"
#include "crewd/chat/language.hpp"
#include "crewd/progress/outline.hpp"

namespace crewd::progress {

/// A call as a status message shows it: the tool, and the command or the file's name.
[[nodiscard]] std::string step_of(const model::ToolCall& call);

/// The latest step of a part, which may be empty; nothing where the thread may be shown none of its words.
using StepOf = std::function<std::optional<std::string>(const Part&)>;

[[nodiscard]] std::string headline_of(const Outline& outline, chat::Language in);
/// A line for each part. In a large tree, those that have ended are the first to be left out.
/// `room_taken` is the size of the other words in the message.
[[nodiscard]] std::string lines_of(const Outline& outline, const StepOf& step, std::size_t room_taken,
                                   chat::Language in);
[[nodiscard]] std::string figures_of(Duration elapsed, const agent::RequestCost& cost, chat::Language in);

}  // namespace crewd::progress
