// The terminal's part in signing in to an MCP server. Use from the event loop only.
#pragma once

#include "crewd/mcp/login.hpp"

namespace crewd::cli {

/// Prints the link, and waits until the browser comes back or another command has finished the login. False when the
/// browser is sent elsewhere than to this machine, so that only `--code` can finish it.
Task<Result<bool>> sign_in_with_browser(const mcp::Needs& needs, const config::McpServer& server,
                                        std::string redirect_url);

}  // namespace crewd::cli
