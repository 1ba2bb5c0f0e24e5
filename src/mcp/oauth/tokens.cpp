#include "tokens.hpp"

#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>

#include "crewd/base/json_codec.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/base64.hpp"

#include "discovery.hpp"

namespace crewd::mcp {
namespace {

constexpr std::size_t largest_login = std::size_t{4} << 20;
/// Longer than a request for tokens may take.
constexpr Duration time_to_lock = 45s;

void remember_secrets_of(const Login& login) {
  for (const std::string* secret : {&login.client_secret, &login.verifier, &login.access_token, &login.refresh_token})
    remember_secret(*secret);
}

net::Request token_request(const Login& login, net::Fields grant) {
  net::Headers headers{{"Content-Type", "application/x-www-form-urlencoded"}};
  grant.insert(grant.end(), {{"client_id", login.client_id}, {"resource", login.resource}});
  if (!login.client_secret.empty() && login.secret_in_body) {
    grant.emplace_back("client_secret", login.client_secret);
  } else if (!login.client_secret.empty()) {
    const std::string pair = net::url_encode(login.client_id) + ":" + net::url_encode(login.client_secret);
    headers.push_back({"Authorization", "Basic " + net::to_base64(pair)});
  }
  return oauth_request("POST", login.token_endpoint, std::move(headers), net::form_encode(grant));
}

/// A little before the token runs out. Unset when the server does not say, or there is nothing to renew it with.
std::optional<Time> time_to_renew(const Login& login, const Json& granted, Time now) {
  constexpr std::int64_t year_in_seconds = 31'536'000;
  const std::int64_t seconds = integer_at(granted, "expires_in");
  if (seconds <= 0 || login.refresh_token.empty()) return std::nullopt;
  const Duration life = std::chrono::seconds(std::min(seconds, year_in_seconds));
  return now + life - std::min<Duration>(life / 10, 1min);
}

bool is_usable(const Login& login, std::string_view refused, Time now) {
  return !login.access_token.empty() && login.access_token != refused && now < login.renew_at.value_or(Time::max());
}

Task<Result<std::string>> renew(const Needs& needs, const LoginSource& source, const std::string& refused) {
  CREWD_CO_TRY([[maybe_unused]] const auto& lock, co_await lock_login(needs.clock, source.file));
  std::optional<Login> login = co_await load_login(source.file, source.url);
  if (!login || login->access_token.empty()) co_return fail("{}", login_advice(source.server));
  if (is_usable(*login, refused, needs.clock.now())) co_return login->access_token;

  Result<void, GrantFault> granted = std::unexpected(GrantFault{"its token is no longer accepted", true});
  const net::Fields grant{{"grant_type", "refresh_token"}, {"refresh_token", login->refresh_token}};
  if (!login->refresh_token.empty()) granted = co_await request_tokens(needs, *login, grant);
  if (!granted && !granted.error().is_final)
    co_return fail("its login could not be renewed: {}. If that lasts, {}", granted.error().message,
                   login_advice(source.server));
  if (!granted) login->access_token = login->refresh_token = "";
  CREWD_CO_TRY(co_await save_login(source.file, *login));
  if (granted) co_return login->access_token;
  log::warn("The login to the MCP server \"{}\" has ended: {}.", source.server, granted.error().message);
  co_return fail("its login has ended; {}", login_advice(source.server));
}

using Renewed = std::optional<Result<std::string>>;

Task<> renew_into(std::shared_ptr<Renewed> renewed, Needs needs, LoginSource source, std::string refused) {
  *renewed = co_await renew(needs, source, refused);
}

}  // namespace

std::optional<Login> read_login(const fs::path& file, std::string_view url) {
  auto login = decode<Login>(parse_json_or_null(read_file(file, largest_login).value_or("")));
  remember_secrets_of(login);
  return login.url == url ? std::optional(std::move(login)) : std::nullopt;
}

Task<std::optional<Login>> load_login(fs::path file, std::string url) {
  co_return co_await offload([&] { return read_login(file, url); }, Lane::brief);
}

Task<Result<>> save_login(fs::path file, Login login) {
  co_return co_await offload([&] { return write_file(file, to_text(encode(login))); });
}

Task<Result<Descriptor>> lock_login(Clock& clock, fs::path file) {
  file.replace_extension(".lock");
  CREWD_CO_TRY(make_private_folder(file.parent_path()));
  Descriptor lock(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock) co_return system_failure(file);
  for (const Duration deadline = clock.awake() + time_to_lock; ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0;) {
    if (errno != EWOULDBLOCK) co_return system_failure(file);
    if (clock.awake() >= deadline) co_return fail("another process holds {}", file.string());
    co_await clock.sleep(20ms);
  }
  co_return lock;
}

Task<Result<void, GrantFault>> request_tokens(const Needs& needs, Login& login, net::Fields grant) {
  const auto response = co_await needs.http.send(token_request(login, std::move(grant)));
  if (!response) co_return std::unexpected(GrantFault{response.error().message});
  const Json granted = parse_json_or_null(response->body);
  if (response->status / 100 != 2 || text_at(granted, "access_token").empty()) {
    const std::string& error = text_at(granted, "error");
    co_return std::unexpected(
        GrantFault{"no token was granted: " + oauth_error(*response),
                   error == "invalid_grant" || error == "invalid_client" || error == "unauthorized_client"});
  }
  login.access_token = text_at(granted, "access_token");
  if (const std::string& next = text_at(granted, "refresh_token"); !next.empty()) login.refresh_token = next;
  login.renew_at = time_to_renew(login, granted, needs.clock.now());
  remember_secrets_of(login);
  co_return Result<void, GrantFault>();
}

Task<Result<std::string>> access_token(const Needs& needs, LoginSource source, std::string refused) {
  const std::optional<Login> login = co_await load_login(source.file, source.url);
  if (login && is_usable(*login, refused, needs.clock.now())) co_return login->access_token;
  // A job of its own: a refresh token may work only once, so the answer must be saved even if the caller is stopped.
  const auto renewed = std::make_shared<Renewed>();
  const Job job = needs.scope.spawn("mcp login", renew_into(renewed, needs, std::move(source), std::move(refused)));
  co_await job.join();
  co_return renewed->value_or(fail("its login was not renewed"));
}

std::string login_advice(std::string_view server) {
  return fmt::format("an owner has to run `crewd mcp login {}`", server);
}

}  // namespace crewd::mcp
