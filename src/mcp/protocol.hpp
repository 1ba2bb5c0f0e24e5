// Between MCP's tools and results and a model's. Pure functions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/agent/tool.hpp"
#include "crewd/config/mcp.hpp"
#include "crewd/net/http.hpp"

namespace crewd::mcp {

struct RemoteTool {
  std::string name;  ///< The server's.
  model::ToolSpec spec;
};

/// What the names of a server's tools start with. It ends in its only "__".
[[nodiscard]] std::string name_prefix(std::string_view server);

/// The tools of a `tools/list` that pass the filter, in order, under distinct names that every model API accepts.
[[nodiscard]] std::vector<RemoteTool> offered_tools(const config::McpServer& settings, const std::vector<Json>& listed);

/// Mcp-Name, and an Mcp-Param header for each argument that the schema marks.
[[nodiscard]] net::Headers call_headers(const RemoteTool& tool, const Json& arguments);

/// The result of a `tools/call`, within bounds.
[[nodiscard]] agent::ToolResult tool_result(const Json& result);

}  // namespace crewd::mcp
