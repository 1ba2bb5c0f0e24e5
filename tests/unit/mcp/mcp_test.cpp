#include <set>

#include <nlohmann/json.hpp>

#include "mcp/protocol.hpp"
#include "mcp/remote.hpp"
#include "support/configured.hpp"

namespace crewd::mcp {

TEST_CASE("an MCP server's tools get distinct names that models accept") {
  std::vector<Json> listed;
  for (const std::string& name :
       config::Texts{"a.b", "a-b", "c.d", "c.d", "Drop_all", "搜索", "查询", std::string(128, 'x')})
    listed.push_back({{"name", name}});
  listed.push_back({{"name", "only_as_a_task"}, {"execution", {{"taskSupport", "required"}}}});
  std::map<std::string, std::string> names;
  std::set<std::string> distinct;
  for (const RemoteTool& tool : offered_tools({.name = "my git", .exclude = {"drop*"}}, listed)) {
    names[tool.name] = tool.spec.name;
    distinct.insert(tool.spec.name);
    CHECK(tool.spec.name.size() <= 64);
  }
  CHECK(distinct.size() == 6);
  CHECK(names["a-b"] == "my-git__a-b");
  CHECK(names["c.d"] == "my-git__c-d");
  CHECK(name_prefix("1a__b_") == "mcp-1a--b-__");
  CHECK(name_prefix("搜索") != name_prefix("查询"));
}

TEST_CASE("an MCP result becomes bounded text and images") {
  const auto result = [](const std::string& json) { return tool_result(parse_json_or_null(json)); };
  const agent::ToolResult mixed = result(R"({"isError":true,"content":[{"type":"text","text":"a"},
      {"type":"image","mimeType":"image/png","data":"AA=="},{"type":"audio","mimeType":"audio/wav","data":"AA=="},
      {"type":"resource","resource":{"uri":"u","text":"r"}},{"type":"resource_link","name":"n","uri":"u"}]})");
  CHECK(mixed.text == "a\n[image]\n[audio of type audio/wav, not shown]\nu:\nr\n[n](u)");
  CHECK(mixed.media.size() == 1);
  CHECK(mixed.is_error);
  CHECK(result(R"({"structuredContent":{"a":1}})").text == R"({"a":1})");
  CHECK(result(R"({"resultType":"input_required"})").is_error);
  CHECK(result(R"({"content":[{"type":"text","text":")" + std::string(900'000, 'x') + "\"}]}").text.size() < 51'000);
}

TEST_CASE("an MCP server's headers stay within its origin") {
  CHECK(within_origin("https://a.example/mcp", "https://A.example:443/mcp/"));
  CHECK(within_origin("http://a.example/mcp", "https://a.example/mcp"));
  CHECK_FALSE(within_origin("https://a.example/mcp", "http://a.example/mcp"));
  CHECK_FALSE(within_origin("https://a.example/mcp", "https://a.example:8443/mcp"));
  CHECK_FALSE(within_origin("https://a.example/mcp", "https://b.example/mcp"));
  CHECK_FALSE(within_origin("", ""));
}

TEST_CASE("an MCP server that cannot be used is left out, with the reason") {
  test::Configured home;
  home.environment["OPENAI_API_KEY"] = "sk-not-for-servers";
  const agent::Turn turn = home.turn(R"(mcp: {servers: {
      good: {command: 'x', args: ['--port', 80], env: {A: 'b'}}, off: {command: '${NOT_SET}', disabled: true},
      unset: {command: 'x', env: {A: '${NOT_SET}'}}, old: {url: 'https://a.example', type: 'sse'},
      signed: {url: 'https://a.example', auth: 'oauth'}, basic: {url: 'https://a.example', auth: 'basic'},
      empty: {}}})");
  const auto& servers = turn.config->mcp->servers;
  REQUIRE(servers.size() == 3);
  CHECK(servers[1].over_sse);
  CHECK(servers[2].oauth);
  CHECK(servers[0].command == config::Texts{"x", "--port", "80"});
  CHECK(servers[0].environment == config::Environment{{"A", "b"}, {"HOME", home.scratch.path().string()}});
  const std::string warnings = config::all_of(turn.config->warnings);
  for (const char* place : {"unset.env.A", "basic.auth", "empty is left out"}) config::check_says(warnings, place);
  CHECK_FALSE(warnings.contains("servers.off"));
}

}  // namespace crewd::mcp
