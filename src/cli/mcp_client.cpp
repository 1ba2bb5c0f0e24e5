#include "mcp_client.hpp"

#include "crewd/base/text.hpp"
#include "crewd/platform/accounts.hpp"

namespace crewd::cli {
namespace {

Task<Outcome> probe_each(const mcp::Needs& needs, const config::Snapshot& config, terminal::Findings& findings) {
  for (const config::McpServer& server : config.mcp->servers) {
    const auto tools = co_await mcp::probe(needs, server);
    const std::string label = fmt::format("The MCP server \"{}\"", server.name);
    if (tools) {
      findings.push_back({.message = fmt::format("{} has {}", label, tools_line(*tools))});
    } else {
      findings.push_back(
          {terminal::Finding::Level::error, fmt::format("{} cannot be used: {}.", label, tools.error().message),
           fmt::format("Correct mcp.servers.{}, and try it with `crewd mcp list --probe`.", server.name)});
    }
  }
  co_return Outcome();
}

}  // namespace

Task<Outcome> as_mcp_client(const config::Snapshot& config, McpWork work) {
  const auto http = platform::client_for_checks(config);
  Scope scope(co_await boost::asio::this_coro::executor);
  const mcp::Needs needs{scope, system_clock(), *http};
  std::optional<Outcome> outcome;
  co_await scope.spawn("mcp", store_in(outcome, work(needs))).join();
  co_await scope.stop();
  co_return outcome.value_or(fail("the command broke off"));
}

std::string tools_line(const std::vector<std::string>& tools) {
  return fmt::format("{} tool{}: {}", tools.size(), tools.size() == 1 ? "" : "s", excerpt(join(tools, ", "), 400));
}

Task<terminal::Findings> check_servers_live(const config::Snapshot& config) {
  terminal::Findings findings;
  const McpWork probes = [&](const mcp::Needs& needs) { return probe_each(needs, config, findings); };
  if (const Outcome done = co_await as_mcp_client(config, probes); !done)
    findings.push_back({terminal::Finding::Level::error, done.error().message, "Run `crewd mcp list --probe`."});
  co_return findings;
}

}  // namespace crewd::cli
