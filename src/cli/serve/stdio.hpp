// `crewd mcp serve`: the crew as an MCP server on standard input and output. Use from the event loop only.
#pragma once

#include "../verb.hpp"

namespace crewd::cli {

/// Ends once the input has, and every call is answered.
Task<Outcome> serve_over_stdio(const Call& call);

}  // namespace crewd::cli
