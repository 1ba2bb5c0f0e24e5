#include "client.hpp"

#include <algorithm>
#include <list>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

namespace crewd::telegram {
namespace {

/// A call may take this much longer than it asks Telegram to wait.
constexpr Duration answer_limit = 10s;
constexpr Duration transfer_idle_limit = 60s;
constexpr std::int64_t longest_flood_wait_seconds = 86'400;
constexpr std::string_view moved_code = "moved to ";

bool creates(std::string_view method) {
  return method == "createForumTopic" || (method.starts_with("send") && method != "sendChatAction");
}

/// A 404 means a wrong token or address, but also a method that this server lacks.
bool is_on_every_server(std::string_view method) {
  return method == "getMe" || method == "getUpdates" || method == "sendMessage";
}

void set_body(net::Request& request, const Json& arguments, const net::FormPart* upload) {
  if (upload == nullptr) {
    request.headers = {{"Content-Type", "application/json"}};
    request.body = arguments.is_null() ? "{}" : to_text(arguments);
    request.timeout = request.idle_timeout = answer_limit + integer_at(arguments, "timeout") * 1s;
    return;
  }
  std::list<std::string> values;
  std::vector<net::FormPart> parts;
  for (auto each = arguments.begin(); each != arguments.end(); ++each) {
    values.push_back(each->is_string() ? text_at(arguments, each.key()) : to_text(*each));
    parts.push_back({.name = each.key(), .content = values.back()});
  }
  parts.push_back(*upload);
  net::set_multipart(request, parts);
  request.idle_timeout = transfer_idle_limit;
}

Fault refusal_of(const std::string& method, int status, const Json& body) {
  const std::int64_t code = integer_at(body, "error_code", status);
  const std::string& description = text_at(body, "description");
  const Json& parameters = member(body, "parameters");
  Fault fault{.code = std::to_string(code)};
  fault.message = fmt::format("{}: {}", method, description.empty() ? "HTTP " + fault.code : excerpt(description, 300));
  if (code == 429) {
    fault.retry_after =
        std::clamp<std::int64_t>(integer_at(parameters, "retry_after", 5), 1, longest_flood_wait_seconds) * 1s;
  } else if (code == 401 || (code == 404 && is_on_every_server(method))) {
    fault.kind = FaultKind::account;
    fault.message += code == 401 ? ". Telegram refuses the token: copy it again from @BotFather into botToken."
                                 : ". Check botToken, and that apiRoot is the Bot API's address.";
  } else if (code >= 400 && code < 500 && code != 408 && code != 409) {
    fault.kind = FaultKind::permanent;
  } else if (creates(method)) {
    fault.kind = FaultKind::uncertain;
  }
  if (const std::int64_t chat = integer_at(parameters, "migrate_to_chat_id")) {
    fault.code = fmt::format("{}{}", moved_code, chat);
  }
  return fault;
}

}  // namespace

bool says(const Fault& failure, std::string_view words) { return lower(failure.message).contains(words); }

bool is_bad_request(const Fault& failure) { return failure.code == "400"; }

std::string new_chat_in(const Fault& failure) {
  return failure.code.starts_with(moved_code) ? failure.code.substr(moved_code.size()) : "";
}

Json in_chat(const std::string& chat) {
  Json arguments;
  const auto number = to_integer(chat);
  arguments["chat_id"] = number ? Json(*number) : Json(chat);
  return arguments;
}

Task<Answer> Client::call(std::string method, Json arguments, const net::FormPart* upload) const {
  net::Request request{.url = fmt::format("{}bot{}/{}", root_, token_, method)};
  set_body(request, arguments, upload);
  const auto response = co_await http_.send(std::move(request));
  if (!response) co_return std::unexpected(platform::fault_in(method, response.error(), creates(method)));
  Json body = parse_json_or_null(response->body);
  if (!flag_at(body, "ok")) co_return std::unexpected(refusal_of(method, response->status, body));
  co_return Answer(std::in_place, std::move(body["result"]));
}

Task<Result<std::string, Fault>> Client::download(std::string path, std::size_t most_bytes) const {
  auto response = co_await http_.send({.method = "GET",
                                       .url = fmt::format("{}file/bot{}/{}", root_, token_, path),
                                       .idle_timeout = transfer_idle_limit,
                                       .max_body = most_bytes});
  if (!response) co_return std::unexpected(platform::fault_in("download", response.error(), false));
  if (response->status == 200) co_return std::move(response->body);
  const bool may_pass = response->status >= 500 || response->status == 429;
  co_return std::unexpected(Fault{.kind = may_pass ? FaultKind::transient : FaultKind::permanent,
                                  .message = fmt::format("download: HTTP {}", response->status)});
}

}  // namespace crewd::telegram
