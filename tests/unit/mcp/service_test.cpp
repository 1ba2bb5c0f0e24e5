#include "crewd/mcp/service.hpp"

#include "crewd/rpc/message.hpp"

#include "support/catch.hpp"

namespace crewd::mcp {

TEST_CASE("the service answers all but a good call itself") {
  const Service service{.tools = {{"ask", "Ask.", R"({"type":"object"})"}}};
  const auto reply_to = [&](const Json& message) { return std::get<Json>(serve(service, message)); };
  const auto version_for = [&](const char* wanted) {
    return reply_to(rpc::request(1, "initialize", {{"protocolVersion", wanted}}))["result"]["protocolVersion"];
  };
  CHECK(version_for("2024-11-05") == "2024-11-05");
  CHECK(version_for("2099-01-01") == "2025-11-25");
  CHECK(reply_to(rpc::notification("notifications/initialized", {})).is_null());
  CHECK(reply_to(rpc::request(2, "tools/list", {}))["result"]["tools"][0]["inputSchema"]["type"] == "object");
  CHECK(reply_to(rpc::request(3, "server/discover", {}))["error"]["code"] == -32'601);
  CHECK(reply_to(rpc::request(4, "tools/call", {{"name", "other"}}))["error"]["code"] == -32'602);
  CHECK(reply_to(rpc::request(5, "tools/call", {{"name", "ask"}, {"arguments", 1}}))["error"]["code"] == -32'602);
  CHECK(reply_to(Json::array())["error"]["code"] == -32'600);

  const auto call = std::get<ServedCall>(serve(service, rpc::request(6, "tools/call", {{"name", "ask"}})));
  CHECK(call.arguments == Json::object());
  CHECK(call_response(call.id, {.text = "No.", .is_error = true}) ==
        Json::parse(R"({"jsonrpc":"2.0","id":6,"result":{"content":[{"type":"text","text":"No."}],"isError":true}})"));
}

}  // namespace crewd::mcp
