// crewd feishu create, crewd feishu scopes
#include <algorithm>

#include <nlohmann/json.hpp>
#include <zlib.h>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/feishu/adapter.hpp"
#include "crewd/net/base64.hpp"
#include "crewd/net/url.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/platform/guide.hpp"
#include "crewd/terminal/output.hpp"

#include "../settings.hpp"
#include "needs.hpp"
#include "setup.hpp"

namespace crewd::feishu {
namespace {

Json scopes_to_import() {
  Json json;
  json["scopes"] = {{"tenant", names_of(needed_scopes)}, {"user", Json::array()}};
  return json;
}

std::string gzipped(std::string text) {
  constexpr int gzip_window = 15 + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY) != Z_OK) return {};
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

/// The page that makes the app, with its name, scopes and subscriptions filled in.
std::string creation_link(const std::string& page, const std::string& name) {
  Json addons = scopes_to_import();
  addons["events"]["items"]["tenant"] = names_of(needed_events);
  addons["callbacks"]["items"] = names_of(needed_callbacks);
  std::string encoded = replace_all(replace_all(net::to_base64(gzipped(to_text(addons))), "+", "-"), "/", "_");
  std::erase(encoded, '=');
  return page + (page.contains('?') ? "&" : "?") + net::form_encode({{"name", name}, {"addons", encoded}});
}

struct NewApp {
  std::string id;
  std::string secret;
  std::string owner;
  bool is_lark = false;
};

/// OAuth's device flow, which ends in an app instead of a token.
class Registration {
 public:
  Registration(net::Client& http, std::string api_url) : http_(http), api_url_(std::move(api_url)) {}

  Task<Result<NewApp>> run(std::string name) {
    CREWD_CO_TRY(const Json& begun, co_await ask({{"action", "begin"},
                                                  {"archetype", "PersonalAgent"},
                                                  {"auth_method", "client_secret"},
                                                  {"request_user_info", "open_id"}}));
    const std::string& page = text_at(begun, "verification_uri_complete");
    if (page.empty()) co_return fail("Feishu gave no link: {}", excerpt(to_text(begun), 200));
    terminal::print(fmt::format("Open this link, and confirm the new app:\n\n{}\n\n", creation_link(page, name)));
    Clock& clock = system_clock();
    const Duration deadline =
        clock.awake() + std::clamp<std::int64_t>(integer_at(begun, "expires_in", 600), 1, 3600) * 1s;
    Duration interval = std::clamp<std::int64_t>(integer_at(begun, "interval", 5), 1, 60) * 1s;
    while (clock.awake() < deadline) {
      co_await clock.sleep(interval);
      const Result<Json> answer = co_await ask({{"action", "poll"}, {"device_code", text_at(begun, "device_code")}});
      if (!answer) continue;
      const Json& person = member(*answer, "user_info");
      if (text_at(person, "tenant_brand") == "lark") api_url_ = url_of_domain("lark");
      if (!text_at(*answer, "client_secret").empty()) {
        co_return NewApp{text_at(*answer, "client_id"), text_at(*answer, "client_secret"), text_at(person, "open_id"),
                         api_url_ == url_of_domain("lark")};
      }
      const std::string& error = text_at(*answer, "error");
      if (error == "slow_down") interval += 5s;
      if (!error.empty() && error != "slow_down" && error != "authorization_pending") {
        co_return fail("no app was made: {} {}", error, text_at(*answer, "error_description"));
      }
    }
    co_return fail("the link has expired; run this again.");
  }

 private:
  Task<Result<Json>> ask(net::Fields fields) {
    const bool is_vendors = api_url_ == url_of_domain("feishu") || api_url_ == url_of_domain("lark");
    const std::string base = is_vendors ? replace_all(api_url_, "//open.", "//accounts.") : api_url_;
    const auto response = co_await http_.send({.url = base + "oauth/v1/app/registration",
                                               .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
                                               .body = net::form_encode(fields),
                                               .timeout = 30s});
    if (!response) co_return fail("{}", response.error().message);
    co_return Result<Json>(std::in_place, parse_json_or_null(response->body));
  }

  net::Client& http_;
  std::string api_url_;
};

Task<terminal::Outcome> create_app(const terminal::Call& call) {
  if (std::error_code absent; !std::filesystem::exists(call.paths.config, absent)) {
    co_return fail("there is no crew yet; run `crewd init` first.");
  }
  CREWD_CO_TRY(auto&& draft, config::Draft::open(call.paths, call.environment));
  if (platform::is_set_up(adapter(), draft)) co_return fail("Feishu is set up already. `crewd doctor` checks it.");
  CREWD_CO_TRY(const auto& checked, draft.check());
  const config::Account* account = checked.snapshot->find_account(adapter().account_id("default"));
  const config::Credentials given = account != nullptr ? account->credentials : config::Credentials();
  const auto http = platform::client_for_checks(*checked.snapshot, given);
  Registration registration(*http, account != nullptr ? given.api_url : url_of_domain("feishu"));
  CREWD_CO_TRY(const NewApp& app, co_await registration.run(call.has("--name") ? call.text("--name") : "Crew"));
  remember_secret(app.secret);
  if (app.is_lark) {
    CREWD_CO_TRY(draft.set({"channels", "feishu", "domain"}, "lark"));
  }
  terminal::Call init = call;
  init.values[std::string(app_id_token.flag)] = {app.id};
  init.values[std::string(app_secret_token.flag)] = {app.secret};
  if (!app.owner.empty()) init.values["--owner"] = init.values["--in"] = {app.owner};
  co_return co_await platform::guide(adapter(), init, std::move(draft), {});
}

terminal::Outcome print_scopes(const terminal::Call& /*call*/) {
  terminal::print_json(scopes_to_import());
  return {};
}

}  // namespace

terminal::Verbs setup_verbs() {
  terminal::Verbs verbs;
  verbs.push_back({.name = "feishu", .summary = "Set up Feishu or Lark"});
  verbs.push_back({.name = "feishu create",
                   .summary = "Make the app from a link, and a group for each agent",
                   .options = {{"--name", "The bot's name (default Crew)", Takes::text}},
                   .run = create_app});
  verbs.push_back(
      {.name = "feishu scopes", .summary = "Print the scopes, for import into an app", .run = print_scopes});
  return verbs;
}

}  // namespace crewd::feishu
