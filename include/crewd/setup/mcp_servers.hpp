// Listing and adding MCP servers, for the command line and for Ops. These block on files, and are safe on any thread.
#pragma once

#include "crewd/config/draft.hpp"
#include "crewd/listings/listing.hpp"

namespace crewd::setup {

/// By name, with those that are disabled or cannot be used. It reaches no server.
[[nodiscard]] listings::Listing list_mcp_servers(const config::Snapshot& config);

/// Adds `entry` as mcp.servers.<name>, which must be new.
Result<> draft_mcp_server(config::Draft& draft, const std::string& name, const Json& entry);

/// The same from the arguments of an agent's call, checked. An agent may add only a URL, with no headers, because a
/// command would run outside the sandbox and a header could carry a secret off.
[[nodiscard]] Result<config::Draft> draft_mcp_server_for_agent(const config::Paths& paths, const Json& arguments);

}  // namespace crewd::setup
