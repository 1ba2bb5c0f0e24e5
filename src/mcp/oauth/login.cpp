// The authorization code flow, with PKCE. A login that has been begun is a file too, so another command can finish it.
#include "crewd/mcp/login.hpp"

#include <algorithm>

#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/base64.hpp"
#include "crewd/net/digest.hpp"

#include "discovery.hpp"
#include "tokens.hpp"

namespace crewd::mcp {
namespace {

fs::path open_login_file(fs::path login_file) { return login_file.replace_extension(".open"); }

config::McpOAuth oauth_of(const config::McpServer& server) { return server.oauth.value_or(config::McpOAuth{}); }

std::optional<Login> open_login(const config::McpServer& server) {
  return read_login(open_login_file(oauth_of(server).login_file), server.url);
}

std::string pkce_challenge(std::string_view verifier) {
  std::string challenge = net::to_base64(boost::algorithm::unhex(net::sha256(verifier)));
  std::ranges::replace(challenge, '+', '-');
  std::ranges::replace(challenge, '/', '_');
  std::erase(challenge, '=');
  return challenge;
}

/// RFC 7591.
Task<Result<>> register_client(net::Client& http, const Authority& authority, const std::string& scope, Login& login) {
  if (authority.registration_endpoint.empty()) {
    co_return fail("it lets no new program register. {}",
                   authority.takes_metadata_url ? "Set its oauth.clientMetadataUrl"
                                                : "If it takes a token, put that in headers.Authorization");
  }
  Json client{{"client_name", "crewd"},
              {"application_type", "native"},
              {"redirect_uris", Json::array({login.redirect_url})},
              {"grant_types", Json::array({"authorization_code", "refresh_token"})},
              {"response_types", Json::array({"code"})},
              {"token_endpoint_auth_method", "none"}};
  if (!scope.empty()) client["scope"] = scope;
  const auto response = co_await http.send(
      oauth_request("POST", authority.registration_endpoint, {{"Content-Type", "application/json"}}, to_text(client)));
  if (!response) co_return fail("{}", response.error().message);
  const Json registered = parse_json_or_null(response->body);
  login.client_id = text_at(registered, "client_id");
  if (response->status / 100 != 2 || login.client_id.empty())
    co_return fail("it refused to register crewd: {}", oauth_error(*response));
  const std::string& method = text_at(registered, "token_endpoint_auth_method");
  login.client_secret = text_at(registered, "client_secret");
  login.secret_in_body = !method.empty() && method != "client_secret_basic";
  remember_secret(login.client_secret);
  co_return Result<>();
}

std::string authorization_link(const std::string& endpoint, const std::string& scope, const Login& login) {
  net::Fields query{{"response_type", "code"},
                    {"client_id", login.client_id},
                    {"redirect_uri", login.redirect_url},
                    {"code_challenge", pkce_challenge(login.verifier)},
                    {"code_challenge_method", "S256"},
                    {"state", login.state},
                    {"resource", login.resource}};
  if (!scope.empty()) query.emplace_back("scope", scope);
  return endpoint + (endpoint.contains('?') ? '&' : '?') + net::form_encode(query);
}

Result<bool> remove_file(const fs::path& file) {
  std::error_code error;
  const bool was_there = fs::remove(file, error);
  if (error) return fail("{}: {}", file.string(), error.message());
  return was_there;
}

}  // namespace

bool is_signed_in(const config::McpServer& server) {
  return !read_login(oauth_of(server).login_file, server.url).value_or(Login{}).access_token.empty();
}

Task<Result<std::string>> begin_login(const Needs& needs, const config::McpServer& server, std::string redirect_url) {
  const config::McpOAuth oauth = oauth_of(server);
  CREWD_CO_TRY(const auto& authority, co_await discover_authority(needs.http, server));
  const std::string scope = oauth.scope.empty() ? authority.scope : oauth.scope;
  Login login{.url = server.url,
              .resource = authority.resource,
              .token_endpoint = authority.token_endpoint,
              .client_id = authority.takes_metadata_url ? oauth.client_metadata_url : "",
              .issuer = authority.issuer,
              .issuer_names_itself = authority.names_itself,
              .redirect_url = std::move(redirect_url),
              .state = random_id(32),
              .verifier = random_id(64)};
  if (login.client_id.empty()) {
    CREWD_CO_TRY(co_await register_client(needs.http, authority, scope, login));
  }
  CREWD_CO_TRY(co_await save_login(open_login_file(oauth.login_file), login));
  co_return authorization_link(authority.authorization_endpoint, scope, login);
}

bool is_login_open(const config::McpServer& server) { return open_login(server).has_value(); }

Redirect read_redirect(std::string_view text) {
  text = trim(text);
  if (!text.contains('?')) return {.code = net::url_decode(text)};
  text = text.substr(0, text.find('#'));
  std::map<std::string_view, std::string> fields;
  for (const std::string_view field : split(text.substr(text.find('?') + 1), '&')) {
    const std::size_t equals = field.find('=');
    if (equals != std::string_view::npos)
      fields[field.substr(0, equals)] = net::url_decode(replace_all(field.substr(equals + 1), "+", " "));
  }
  return {.code = fields["code"],
          .error = std::string(trim(fields["error"] + " " + fields["error_description"])),
          .state = fields["state"],
          .issuer = fields["iss"]};
}

bool is_for_open_login(const config::McpServer& server, const Redirect& redirect) {
  const std::optional<Login> login = open_login(server);
  return login && (!redirect.state || net::matches_secret(*redirect.state, login->state));
}

Task<Result<>> finish_login(const Needs& needs, const config::McpServer& server, Redirect redirect) {
  const fs::path file = oauth_of(server).login_file;
  CREWD_CO_TRY([[maybe_unused]] const auto& lock, co_await lock_login(needs.clock, file));
  std::optional<Login> login = open_login(server);
  if (!login || !is_for_open_login(server, redirect))
    co_return fail("that code is not for a login that is under way. `crewd mcp login {}` begins one", server.name);
  // RFC 9207: another authority's code must not go to this one.
  if (!redirect.issuer.empty() && redirect.issuer != login->issuer)
    co_return fail("the answer comes from \"{}\", not from \"{}\"", excerpt(redirect.issuer, 200), login->issuer);
  if (redirect.issuer.empty() && redirect.state && login->issuer_names_itself)
    co_return fail("the answer does not say that it comes from \"{}\", as that server's always do", login->issuer);
  if (redirect.code.empty())
    co_return fail("it gave no code: {}", redirect.error.empty() ? "no reason" : excerpt(redirect.error, 300));

  const net::Fields grant{{"grant_type", "authorization_code"},
                          {"code", redirect.code},
                          {"redirect_uri", login->redirect_url},
                          {"code_verifier", std::exchange(login->verifier, "")}};
  if (const auto granted = co_await request_tokens(needs, *login, grant); !granted)
    co_return fail("{}", granted.error().message);
  login->signed_in_at = needs.clock.now();
  CREWD_CO_TRY(co_await save_login(file, *login));
  CREWD_CO_TRY(remove_file(open_login_file(file)));
  co_return Result<>();
}

Task<Result<bool>> sign_out(Clock& clock, fs::path login_file) {
  CREWD_CO_TRY(remove_file(open_login_file(login_file)));
  if (!fs::exists(login_file)) co_return false;
  CREWD_CO_TRY([[maybe_unused]] const auto& lock, co_await lock_login(clock, login_file));
  co_return remove_file(login_file);
}

}  // namespace crewd::mcp
