// Reaching MCP servers from the command line. Use from the event loop only.
#pragma once

#include <functional>

#include "crewd/mcp/login.hpp"
#include "crewd/terminal/finding.hpp"

#include "verb.hpp"

namespace crewd::cli {

using McpWork = std::function<Task<Outcome>(const mcp::Needs&)>;

/// Whatever the work has started is stopped before this returns.
Task<Outcome> as_mcp_client(const config::Snapshot& config, McpWork work);
/// "2 tools: a, b"
[[nodiscard]] std::string tools_line(const std::vector<std::string>& tools);
/// Starts or reaches each server, and asks for its tools.
Task<terminal::Findings> check_servers_live(const config::Snapshot& config);

}  // namespace crewd::cli
