#include "api.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "crewd/base/text.hpp"
#include "crewd/net/multipart.hpp"

#include "ids.hpp"

namespace crewd::discord {
namespace {

/// Discord allows a bot 50 calls a second in all, and gives each route's own limit in its answers.
constexpr platform::Rate overall_rate{40, 1s};
constexpr Duration call_idle_limit = 10s;
constexpr Duration call_limit = 30s;
constexpr Duration upload_limit = 3min;

constexpr auto advice_by_code = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"40005", "The file is larger than this server takes, which is 10 MB unless it is boosted"},
    {"40067", "The forum requires a tag; turn that off in its settings"},
    {"50001", "Give the bot's role View Channel there"},
    {"50007", "They have to share a server with the bot, and allow direct messages from it"},
    {"50013", "`crewd doctor` names the permission that the bot lacks"},
});

/// "POST /channels/1/messages/*/threads". Discord counts calls by route and by its first id, and no token stays in it.
std::string route_of(const Call& call) {
  const auto parts = split(std::string_view(call.path).substr(0, call.path.find('?')), '/');
  std::string route = call.method + " ";
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const bool is_token = at == 2 && (parts[0] == "webhooks" || parts[0] == "interactions");
    const bool is_emoji = at > 0 && parts[at - 1] == "reactions";
    route += fmt::format("/{}", is_token || is_emoji || (at > 1 && is_snowflake(parts[at])) ? "*" : parts[at]);
  }
  return route;
}

std::optional<Duration> from_seconds(const Json& seconds) {
  constexpr double day = 86'400;
  if (!seconds.is_number()) return std::nullopt;
  return Duration(std::llround(std::ceil(std::clamp(seconds.get<double>(), 0.0, day) * 1000)));
}

std::optional<Duration> seconds_in(const net::Response& response, std::string_view header) {
  return from_seconds(parse_json_or_null(net::header(response.headers, header)));
}

Fault refusal_of(const Call& call, const std::string& route, const net::Response& response, const Json& body) {
  const int status = response.status;
  const bool is_discords = !text_at(body, "message").empty();
  Fault failure{.message = fmt::format("{}: HTTP {}", route, status)};
  if (is_discords) failure.message = fmt::format("{}: {}", route, excerpt(text_at(body, "message"), 200));
  if (const auto number = integer_at(body, "code"); number != 0) failure.code = std::to_string(number);
  for (const auto& [known, advice] : advice_by_code) {
    if (known == failure.code) failure.message += fmt::format(". {}", advice);
  }
  if (status == 429) {
    failure.retry_after =
        from_seconds(member(body, "retry_after")).value_or(seconds_in(response, "retry-after").value_or(5s));
  } else if (status == 401 && !route.contains("/webhooks/")) {
    failure.kind = FaultKind::account;
    failure.message = refused_token;
  } else if (status >= 400 && status < 500 && status != 408 && (is_discords || status != 403)) {
    // A 403 that is not Discord's own comes from a proxy or a block of the address, which passes.
    failure.kind = FaultKind::permanent;
  } else if (call.creates && status != 403) {
    failure.kind = FaultKind::uncertain;
  }
  return failure;
}

}  // namespace

const std::vector<Json>& items_of(const Json& list) {
  return list.is_array() ? list.get_ref<const Json::array_t&>() : array_at(list, "");
}

Task<Answer> Api::call(Call call) {
  const std::string route = route_of(call);
  // An interaction must be answered within three seconds, and counts towards no limit.
  if (call.path.starts_with("interactions/")) co_return co_await send(call, route);
  co_return co_await pacer_.call({.bucket = "Discord", .rate = overall_rate, .blocks = route}, call.pace,
                                 [&] { return send(call, route); });
}

Task<Answer> Api::send(const Call& call, const std::string& route) {
  net::Request request{.method = call.method,
                       .url = credentials_.api_url + call.path,
                       .headers = {{"Authorization", "Bot " + token()}, {"User-Agent", "DiscordBot (crewd, 1)"}},
                       .idle_timeout = call.file_name.empty() ? call_idle_limit : call_limit,
                       .timeout = call.file_name.empty() ? call_limit : upload_limit};
  if (!call.file_name.empty()) {
    const std::string payload = to_text(call.body);
    const std::array<net::FormPart, 2> parts{
        {{.name = "payload_json", .content = payload, .media_type = "application/json"},
         {.name = "files[0]", .content = call.file_content, .file_name = call.file_name}}};
    net::set_multipart(request, parts);
  } else if (!call.body.is_null()) {
    request.headers.push_back({"Content-Type", "application/json"});
    request.body = to_text(call.body);
  }
  const auto response = co_await http_.send(std::move(request));
  if (!response) co_return std::unexpected(platform::fault_in(route, response.error(), call.creates));

  if (net::header(response->headers, "x-ratelimit-remaining") == "0") {
    pacer_.block(route, seconds_in(*response, "x-ratelimit-reset-after").value_or(1s));
  }
  Json body = parse_json_or_null(response->body);
  const bool is_whole = !body.is_null() || (call.method != "GET" && !call.creates);
  if (response->status / 100 == 2 && is_whole) co_return Answer(std::in_place, std::move(body));
  Fault failure = refusal_of(call, route, *response, body);
  if (failure.retry_after && flag_at(body, "global")) pacer_.block("*", *failure.retry_after);
  co_return std::unexpected(std::move(failure));
}

}  // namespace crewd::discord
