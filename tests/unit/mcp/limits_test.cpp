// How long a turn waits for a server, in simulated time.
#include "crewd/mcp/servers.hpp"

#include "support/tool_rig.hpp"

namespace crewd::mcp {
namespace {

Task<std::string> names_offered(Servers& servers) {
  const agent::Tools tools = co_await servers.tools();
  std::string names;
  for (const auto& tool : tools) names += tool->spec().name;
  co_return names;
}

TEST_CASE_METHOD(test::ToolRig, "a turn waits 15 s for a new server's tools, and a later turn has them") {
  const fs::path script = home.write("server.sh", R"(
    read -r hello
    until [ -e "$0.go" ]; do sleep 0.1; done
    echo '{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}}'
    read -r initialized
    read -r list
    echo '{"jsonrpc":"2.0","id":2,"result":{"tools":[{"name":"late"}]}}'
    read -r end)");
  openclaw = to_text({{"mcp", {{"servers", {{"slow", {{"command", "sh"}, {"args", {script.string()}}}}}}}}});
  schemas.push_back(schema());
  start();
  net::Client& http = *gateway->make<std::unique_ptr<net::Client>>(net::make_client([](const auto&) { return ""; }));
  auto& servers =
      gateway->make<Servers>(Needs{gateway->scope, loop, http}, gateway->writer, gateway->config, ladder->approvals());
  servers.reload();
  CHECK(after(15s, names_offered(servers)).empty());
  home.write("server.sh.go", "");
  settle([&] { return after(0s, names_offered(servers)) == "slow__late"; });
}

}  // namespace
}  // namespace crewd::mcp
