// JSON-RPC 2.0 messages, for either end and over any transport. Pure functions.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"

namespace crewd::rpc {

inline constexpr std::size_t max_message_bytes = std::size_t{16} << 20;

enum class ErrorCode {
  parse_error = -32'700,
  invalid_request = -32'600,
  method_not_found = -32'601,
  invalid_params = -32'602
};

struct Fault {
  enum class Kind {
    broken,   ///< The peer may have acted.
    refused,  ///< It turned the request down, or never got it.
    expired,  ///< It no longer knows our session, and so did not act.
  };
  Kind kind = Kind::broken;
  std::string message;
  int status = 0;  ///< Over HTTP.
};

using Answer = Result<Json, Fault>;

/// Takes a message that is no response, and returns the reply, or null for none.
using Listener = std::function<Json(const Json& message)>;

[[nodiscard]] Json request(std::int64_t id, std::string_view method, Json parameters);
[[nodiscard]] Json notification(std::string_view method, Json parameters);
[[nodiscard]] Json response(const Json& id, Json result);
[[nodiscard]] Json error(const Json& id, ErrorCode code, std::string_view message);

/// The reply to a message that we have no use for: an error for a request, and null for a notification.
[[nodiscard]] Json unknown_method(const Json& message);
/// A response's result, or its error as a refusal.
[[nodiscard]] Answer result_of(Json response);

}  // namespace crewd::rpc
