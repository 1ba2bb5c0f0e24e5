// The tool calls behind a thread's messages.
#pragma once

#include <span>

#include "crewd/agent/sessions.hpp"
#include "crewd/base/json.hpp"
#include "crewd/chat/history.hpp"

namespace crewd::web {

/// The latest calls of these sessions, in the order they were made, each with its result and with the sequence of the
/// message that it follows. Calls from before the first of `messages` are left out.
[[nodiscard]] Json tool_steps(store::Database& db, std::span<const agent::Session> sessions,
                              std::span<const chat::HistoryRow> messages);

}  // namespace crewd::web
