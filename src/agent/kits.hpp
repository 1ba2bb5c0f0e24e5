// Which of a turn's tools its requests describe. The model finds the rest with `tool_search`, and runs them with
// `tool_call`, so that the start of a request never changes while it does.
#pragma once

#include "crewd/agent/tool.hpp"

namespace crewd::agent {

inline constexpr std::string_view search_tool = "tool_search";

/// The same for every turn of a session that may use the same tools.
[[nodiscard]] std::vector<model::ToolSpec> specs_for(store::Database& db, const Turn& turn, const Tools& tools);
/// What `tool_search` answers.
[[nodiscard]] ToolResult search_tools(const Tools& tools, const Json& arguments);
/// The call that a `tool_call` stands for, under the same id; any other call as it is.
[[nodiscard]] model::ToolCall unwrapped(model::ToolCall call);

}  // namespace crewd::agent
