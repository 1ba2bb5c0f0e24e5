#include "crewd/mcp/service.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/rpc/message.hpp"

#include "versions.hpp"

namespace crewd::mcp {
namespace {

Json welcome(const Service& service, const std::string& wanted_version) {
  const bool is_spoken = std::ranges::count(handshake_versions, wanted_version) > 0;
  Json result{{"protocolVersion", is_spoken ? wanted_version : handshake_version},
              {"capabilities", {{"tools", Json::object()}}},
              {"serverInfo", own_info()}};
  if (!service.instructions.empty()) result["instructions"] = service.instructions;
  return result;
}

Json tool_list(const Service& service) {
  Json tools = Json::array();
  for (const model::ToolSpec& spec : service.tools) {
    tools.push_back(
        {{"name", spec.name}, {"description", spec.description}, {"inputSchema", parse_json_or_null(spec.parameters)}});
    if (!service.tool_meta.is_null()) tools.back()["_meta"] = service.tool_meta;
    if (std::ranges::count(service.read_only, spec.name) > 0) tools.back()["annotations"] = {{"readOnlyHint", true}};
  }
  return {{"tools", std::move(tools)}};
}

}  // namespace

Json own_info() { return {{"name", "crewd"}, {"version", CREWD_VERSION}}; }

std::variant<Json, ServedCall> serve(const Service& service, const Json& message) {
  const Json& id = member(message, "id");
  const std::string& method = text_at(message, "method");
  const Json& parameters = member(message, "params");
  if (method.empty()) return rpc::error(id, rpc::ErrorCode::invalid_request, "This is no JSON-RPC request.");
  if (id.is_null()) return Json();
  if (method == "initialize") return rpc::response(id, welcome(service, text_at(parameters, "protocolVersion")));
  if (method == "ping") return rpc::response(id, Json::object());
  if (method == "tools/list") return rpc::response(id, tool_list(service));
  if (method != "tools/call") return rpc::unknown_method(message);

  const std::string& tool = text_at(parameters, "name");
  if (std::ranges::count(service.tools, tool, &model::ToolSpec::name) == 0)
    return rpc::error(id, rpc::ErrorCode::invalid_params, fmt::format("There is no tool \"{}\".", excerpt(tool, 64)));
  const Json& arguments = member(parameters, "arguments");
  if (!arguments.is_null() && !arguments.is_object())
    return rpc::error(id, rpc::ErrorCode::invalid_params, "`arguments` must be an object.");
  return ServedCall{id, tool, arguments.is_null() ? Json::object() : arguments, member(parameters, "_meta")};
}

Json call_response(const Json& id, const model::Entry& result) {
  Json content = Json::array({Json{{"type", "text"}, {"text", result.text}}});
  for (const model::Media& media : result.media) {
    if (media.media_type.starts_with("image/"))
      content.push_back({{"type", "image"}, {"mimeType", media.media_type}, {"data", media.base64}});
  }
  return rpc::response(id, {{"content", std::move(content)}, {"isError", result.is_error}});
}

}  // namespace crewd::mcp
