#include "crewd/mcp/login.hpp"

#include "session.hpp"

namespace crewd::mcp {

Task<Result<std::vector<std::string>>> probe(const Needs& needs, const config::McpServer& server) {
  Session session(needs, server);
  CREWD_CO_TRY(co_await session.open([] {}));
  CREWD_CO_TRY(const auto& listed, co_await session.list_tools());
  std::vector<std::string> names;
  for (const RemoteTool& tool : offered_tools(server, listed)) names.push_back(tool.spec.name);
  co_return names;
}

}  // namespace crewd::mcp
