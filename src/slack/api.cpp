#include "api.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/platform/settings.hpp"

namespace crewd::slack {
namespace {

constexpr Duration call_idle_limit = 10s;
constexpr Duration call_limit = 30s;
constexpr int max_pages = 2000;

/// Slack counts posts by channel, and other calls by method alone.
std::string limit_of(const std::string& method, const net::Fields& fields) {
  const auto channel = std::ranges::find(fields, "channel", &net::Fields::value_type::first);
  return method == "chat.postMessage" && channel != fields.end() ? method + " " + channel->second : method;
}

}  // namespace

platform::Rate rate_of(std::string_view method) {
  if (method == "reactions.remove" || method == "users.conversations" || method == "conversations.list") return {20};
  return {method == "users.info" || method == "chat.postMessage" ? 100 : 50};
}

Api::Api(Clock& clock, net::Client& http, const config::Live& config, const config::Account& account)
    : clock_(clock),
      http_(http),
      config_(config),
      account_(account.id),
      credentials_(account.credentials),
      pacer_(clock),
      scopes_(account.id) {}

std::shared_ptr<const config::Account> Api::settings() const { return platform::settings_now(config_, account_); }

Task<Answer> Api::call(std::string method, net::Fields fields, Pace pace) {
  platform::Limit limit{method, rate_of(method), limit_of(method, fields)};
  co_return co_await pacer_.call(std::move(limit), pace, [&] { return send(method, fields); });
}

Task<Answer> Api::send(const std::string& method, const net::Fields& fields) {
  const bool as_bot = method != "apps.connections.open";
  net::Request request{.url = credentials_.api_url + method,
                       .headers = {{"Authorization", "Bearer " + credentials_.token(as_bot ? bot_token : app_token)},
                                   {"Content-Type", "application/x-www-form-urlencoded"}},
                       .body = net::form_encode(fields),
                       .idle_timeout = call_idle_limit,
                       .timeout = call_limit};
  const auto response = co_await http_.send(std::move(request));
  if (!response) co_return std::unexpected(classify(method, response.error()));

  if (as_bot) scopes_.learn(net::header(response->headers, "x-oauth-scopes"));
  Json body = parse_json_or_null(response->body);
  if (flag_at(body, "ok")) {
    if (as_bot) refusal_.clear();
    co_return Answer(std::in_place, std::move(body));
  }
  Fault failure = classify(method, *response, body);
  if (failure.code == "missing_scope") scopes_.refused(method, text_at(body, "needed"));
  if (as_bot && failure.kind == FaultKind::account) refusal_ = failure.message;
  co_return std::unexpected(std::move(failure));
}

Task<Done> Api::pages(std::string method, net::Fields fields, Pace pace, std::function<bool(const Json&)> take) {
  std::string cursor;
  for (int count = 0; count < max_pages; ++count) {
    net::Fields asked = fields;
    if (!cursor.empty()) asked.emplace_back("cursor", cursor);
    // Giving up half-way would waste the pages already read, and under a tight limit would never reach the end.
    CREWD_CO_TRY(auto&& page,
                 co_await call(method, std::move(asked), count == 0 || can_wait(pace) ? pace : Pace::patient));
    cursor = text_at(member(page, "response_metadata"), "next_cursor");
    if (!take(page) || cursor.empty()) co_return Done();
  }
  co_return fail_for_good("{}: more than {} pages", method, max_pages);
}

Task<Done> Api::identify() {
  CREWD_CO_TRY(auto&& answer, co_await call("auth.test", {}));
  if (text_at(answer, "user_id").empty()) {
    co_return std::unexpected(Fault{.message = "auth.test: the answer names no user"});
  }
  team_ = text_at(answer, "team_id");
  org_wide_ = flag_at(answer, "is_enterprise_install");
  if (!org_wide_) teams_ = {team_};
  // Without the list the bot can still answer, and catching up says what is wrong.
  if (auto listed = co_await list_teams(); !listed && !listed.error().permanent()) co_return listed;
  identity_ = {.user_id = text_at(answer, "user_id"), .bot_id = text_at(answer, "bot_id")};
  identified_.notify();
  co_return Done();
}

Task<Done> Api::list_teams() {
  if (!org_wide_) co_return Done();
  std::vector<std::string> teams;
  auto listed = co_await pages("auth.teams.list", {}, Pace::patient, [&](const Json& page) {
    for (const Json& team : array_at(page, "teams")) teams.push_back(text_at(team, "id"));
    return true;
  });
  if (listed) teams_ = std::move(teams);
  co_return listed;
}

Task<bool> Api::identified(Duration limit) {
  if (identity_.user_id.empty()) co_await identified_.wait_for(clock_, limit);
  co_return !identity_.user_id.empty();
}

}  // namespace crewd::slack
