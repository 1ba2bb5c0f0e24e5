#include "crewd/rpc/message.hpp"

#include "crewd/base/text.hpp"

namespace crewd::rpc {

Json request(std::int64_t id, std::string_view method, Json parameters) {
  Json message = notification(method, std::move(parameters));
  message["id"] = id;
  return message;
}

Json notification(std::string_view method, Json parameters) {
  return {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(parameters)}};
}

Json response(const Json& id, Json result) { return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}}; }

Json error(const Json& id, ErrorCode code, std::string_view message) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", message}}}};
}

Json unknown_method(const Json& message) {
  const Json& id = member(message, "id");
  return id.is_null() ? Json() : error(id, ErrorCode::method_not_found, "Method not found");
}

Answer result_of(Json response) {
  if (response.contains("result")) return std::move(response.at("result"));
  const Json& refusal = member(response, "error");
  return std::unexpected(
      Fault{Fault::Kind::refused,
            fmt::format("{} (error {})", excerpt(text_at(refusal, "message"), 2'000), integer_at(refusal, "code"))});
}

}  // namespace crewd::rpc
