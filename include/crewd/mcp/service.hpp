// crewd as an MCP server. Pure functions: the caller carries the messages, and runs the calls in its own time.
#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/model/conversation.hpp"

namespace crewd::mcp {

struct Service {
  std::vector<model::ToolSpec> tools;
  std::string instructions;            ///< For the client's model.
  Json tool_meta;                      ///< The `_meta` of every tool; null for none.
  std::vector<std::string> read_only;  ///< The tools that change nothing, which a client may run without asking.
};

/// A client's call of one of the service's tools. Answer it with call_response().
struct ServedCall {
  Json id;
  std::string tool;
  Json arguments;  ///< An object.
  Json meta;
};

/// Our name and version, as a peer is told them.
[[nodiscard]] Json own_info();

/// The reply to a client's message, which is null for a notification, or else the call that the message makes.
[[nodiscard]] std::variant<Json, ServedCall> serve(const Service& service, const Json& message);

/// `result` is the call's entry in a conversation: its text, its images and whether it is an error.
[[nodiscard]] Json call_response(const Json& id, const model::Entry& result);

}  // namespace crewd::mcp
