#include "api.hpp"

#include <algorithm>

#include "crewd/base/secrets.hpp"

#include "settings.hpp"

namespace crewd::feishu {
namespace {

constexpr Duration call_idle_limit = 10s;
constexpr Duration call_limit = 30s;
constexpr Duration token_margin = 5min;
constexpr int most_pages = 2000;

net::Request request_for(std::string method, std::string url, const Json& body) {
  net::Request request{
      .method = std::move(method), .url = std::move(url), .idle_timeout = call_idle_limit, .timeout = call_limit};
  if (body.is_null()) return request;
  request.headers = {{"Content-Type", "application/json; charset=utf-8"}};
  request.body = to_text(body);
  return request;
}

Answer data_of(std::string_view call, const net::Response& response, bool creates) {
  Json body = parse_json_or_null(response.body);
  if (integer_at(body, "code", -1) != 0) return std::unexpected(classify(call, response, body, creates));
  if (member(body, "data").is_object()) return Answer(std::in_place, std::move(body["data"]));
  return Answer(std::in_place, std::move(body));
}

/// A file's own bytes may be any JSON, so an error is also known by not being sent as an attachment.
bool may_be_refusal(const net::Response& response) {
  return response.status != 200 || (net::header(response.headers, "content-type").contains("json") &&
                                    net::header(response.headers, "content-disposition").empty());
}

}  // namespace

std::string message_path(std::string_view id, std::string_view rest) {
  return fmt::format("im/v1/messages/{}{}", net::url_encode(id), rest);
}

Api::Api(Clock& clock, net::Client& http, config::Credentials credentials)
    : clock_(clock), http_(http), credentials_(std::move(credentials)), pacer_(clock) {}

std::string Api::app_id() const { return credentials_.token(app_id_token); }

Task<Answer> Api::call(Call call) {
  if (call.pace == Pace::optional && !refusal_.empty()) {
    co_return std::unexpected(Fault{.message = refusal_, .code = std::string(platform::dropped_call)});
  }
  co_return co_await pacer_.call(call.limit, call.pace, [&]() -> Task<Answer> {
    CREWD_CO_TRY(const auto& response, co_await authorised(call));
    co_return data_of(call.path, response, call.creates);
  });
}

Task<Result<std::string, Fault>> Api::download(Call call) {
  CREWD_CO_TRY(auto&& response, co_await authorised(call));
  co_return std::move(response.body);
}

Task<Done> Api::items(Call call, std::function<bool(const Json&)> take) {
  const std::size_t fields = call.query.size();
  for (int count = 0; count < most_pages; ++count) {
    CREWD_CO_TRY(const Json& page, co_await this->call(call));
    const std::string& next = text_at(page, "page_token");
    if (!std::ranges::all_of(array_at(page, "items"), take) || !flag_at(page, "has_more") || next.empty()) break;
    call.query.resize(fields);
    call.query.emplace_back("page_token", next);
    // Giving up half-way would waste the pages already read.
    if (call.pace == Pace::at_once) call.pace = Pace::patient;
  }
  co_return Done();
}

Task<bool> Api::get_ready(int connections) {
  if (!refusal_.empty() || !co_await token()) co_return false;
  co_return co_await http_.preconnect(url(), connections);
}

/// A token can end before its time, so a call that is refused for it is made once more.
Task<Api::Fetched> Api::authorised(const Call& call) {
  const std::string query = call.query.empty() ? "" : "?" + net::form_encode(call.query);
  for (bool is_first = true;; is_first = false) {
    CREWD_CO_TRY(const std::string& used, co_await token());
    net::Request request =
        request_for(call.method, fmt::format("{}open-apis/{}{}", url(), call.path, query), call.body);
    request.headers.push_back({"Authorization", "Bearer " + used});
    if (call.adjust) call.adjust(request);
    Fetched response = co_await exchange(call.path, std::move(request), call.creates);
    if (response) refusal_.clear();
    if (!response && response.error().kind == FaultKind::account) refusal_ = response.error().message;
    if (response || cause_of(response.error()) != Cause::stale_token) co_return response;
    if (token_ == used) token_until_ = {};
    if (!is_first) co_return response;
  }
}

Task<Api::Fetched> Api::exchange(std::string name, net::Request request, bool creates) {
  auto response = co_await http_.send(std::move(request));
  if (!response) co_return std::unexpected(platform::fault_in(name, response.error(), creates));
  const Json body = may_be_refusal(*response) ? parse_json_or_null(response->body) : Json();
  if (response->status == 200 && integer_at(body, "code") == 0) co_return std::move(*response);
  co_return std::unexpected(classify(name, *response, body, creates));
}

/// Any refusal here holds for the whole account, and so must not end a delivery for good.
Task<Answer> Api::sign_in(std::string path, const char* id_key, const char* secret_key) {
  Json body;
  body[id_key] = app_id();
  body[secret_key] = credentials_.token(app_secret_token);
  const Fetched response = co_await exchange(path, request_for("POST", url() + path, body), false);
  Answer answer = response ? data_of(path, *response, false) : std::unexpected(response.error());
  if (!answer && answer.error().permanent()) answer.error().kind = FaultKind::account;
  co_return answer;
}

Task<Result<std::string, Fault>> Api::token() {
  while (renewing_) co_await renewed_.wait();
  // Calendar time, because a token also ages while the machine sleeps.
  if (clock_.now() < token_until_) co_return token_;
  renewing_ = true;
  const Finally done([&] {
    renewing_ = false;
    renewed_.notify();
  });
  const Answer answer = co_await sign_in("open-apis/auth/v3/tenant_access_token/internal", "app_id", "app_secret");
  if (!answer && answer.error().needs_repair()) refusal_ = answer.error().message;
  if (!answer) co_return std::unexpected(answer.error());
  token_ = text_at(*answer, "tenant_access_token");
  remember_secret(token_);
  const Duration life = std::clamp<std::int64_t>(integer_at(*answer, "expire"), 0, 7200) * 1s;
  token_until_ = clock_.now() + std::max(life - token_margin, life / 2);
  co_return token_;
}

Task<Result<BotProfile, Fault>> Api::profile() {
  CREWD_CO_TRY(const Json& answer, co_await call({.path = "bot/v3/info"}));
  const Json& bot = member(answer, "bot");
  if (!text_at(bot, "open_id").empty())
    co_return BotProfile{app_id(), text_at(bot, "open_id"), text_at(bot, "app_name")};
  co_return std::unexpected(
      Fault{.kind = FaultKind::account, .message = "the app has no bot; add the Bot feature, and publish it"});
}

Task<Result<Endpoint, Fault>> Api::endpoint() {
  CREWD_CO_TRY(const Json& answer, co_await sign_in("callback/ws/endpoint", "AppID", "AppSecret"));
  co_return Endpoint{text_at(answer, "URL"), member(answer, "ClientConfig")};
}

}  // namespace crewd::feishu
