
#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/net/digest.hpp"
#include "crewd/web/console.hpp"

namespace crewd::web {
namespace {

constexpr std::size_t sign_in_digits = 40;
constexpr std::size_t largest_sign_in = 8192;

/// Browsers share cookies between a host's ports, and another gateway may be on the next one.
std::string cookie_prefix(const net::ServerRequest& request) {
  const std::string_view host = net::header(request.headers, "Host");
  return fmt::format("crewd{}=", to_integer(host.substr(host.rfind(':') + 1)).value_or(0));
}

std::string_view presented_cookie(const net::ServerRequest& request) {
  const std::string prefix = cookie_prefix(request);
  for (const std::string_view pair : split(net::header(request.headers, "Cookie"), ';')) {
    if (trim(pair).starts_with(prefix)) return trim(pair).substr(prefix.size());
  }
  return {};
}

net::ServerResponse setting_cookie(const net::ServerRequest& request, std::string_view value, Duration lifetime) {
  const bool behind_tls = net::header(request.headers, "Origin").starts_with("https:");
  net::ServerResponse response = json_response(Json::object());
  response.headers.push_back(
      {"Set-Cookie", fmt::format("{}{}; Max-Age={}; Path=/api/crewd/; HttpOnly; SameSite=Strict{}",
                                 cookie_prefix(request), value, lifetime / 1s, behind_tls ? "; Secure" : "")});
  return response;
}

}  // namespace

store::Schema SignIns::schema() {
  return {"web.console", {"CREATE TABLE browsers (digest TEXT NOT NULL UNIQUE, expires_at INTEGER NOT NULL)"}};
}

SignIns::SignIns(Routes& routes, Authenticator& auth, Clock& clock, store::Writer& writer)
    : auth_(auth), clock_(clock), writer_(writer) {
  using Request = net::ServerRequest;
  auth.also_admit([this](const Request& request) { return admits(presented_cookie(request)); });
  routes.surround(std::bind_front(&SignIns::tie_stream, this));
  routes.add({.method = "POST", .path = "/api/crewd/console/link", .handler = reading([this](const Request&) {
                                                                     return new_link();
                                                                   })});
  routes.add({.method = "POST",
              .path = "/api/crewd/console/sign-in",
              .access = Access::anyone,
              .handler = [this](Request request) { return sign_in(std::move(request)); }});
  routes.add({.method = "POST", .path = "/api/crewd/console/sign-out", .handler = [this](Request request) {
                return sign_out(std::move(request));
              }});
}

/// The code comes after "#", so a link's preview cannot use it up and no proxy logs it.
Json SignIns::new_link() {
  if (links_.size() == most_links) links_.erase(links_.begin());
  const auto link = links_.emplace(clock_.now() + link_lifetime, random_id(sign_in_digits));
  return {{"path", "/#/sign-in/" + link->second}, {"minutes", link_lifetime / 1min}};
}

bool SignIns::redeem(std::string_view code) {
  links_.erase(links_.begin(), links_.upper_bound(clock_.now()));
  return std::erase_if(links_, [&](const auto& link) { return net::matches_secret(code, link.second); }) > 0;
}

std::string SignIns::digest(std::string_view cookie) const {
  return net::sha256(fmt::format("{}:{}", cookie, auth_.token()));
}

bool SignIns::admits(std::string_view cookie) const {
  return !cookie.empty() && writer_.db().integer("SELECT 1 FROM browsers WHERE digest = ? AND expires_at > ?",
                                                 {digest(cookie), clock_.now()}) != 0;
}

Task<> SignIns::until_signed_out(std::string cookie) {
  while (admits(cookie)) co_await signed_out_.wait();
}

Task<net::ServerResponse> SignIns::tie_stream(net::ServerRequest request, net::Handler handler) {
  const std::string cookie(bearer_token(request).empty() ? presented_cookie(request) : "");
  net::ServerResponse response = co_await handler(std::move(request));
  if (response.stream && !cookie.empty()) {
    response.stream = [this, cookie, stream = std::move(response.stream)](net::BodyWriter& out) -> Task<> {
      co_await race(stream(out), until_signed_out(cookie));
    };
  }
  co_return response;
}

Task<net::ServerResponse> SignIns::sign_in(net::ServerRequest request) {
  if (request.body.size() > largest_sign_in) co_return error_response(413, "That is too long for a code or a token.");
  const Json body = parse_json_or_null(request.body);
  const std::string& code = text_at(body, "code");
  const bool correct = code.empty() ? net::matches_secret(text_at(body, "token"), auth_.token()) : redeem(code);
  if (!code.empty() && admits(presented_cookie(request))) co_return json_response(Json::object());
  const char* const wrong =
      code.empty() ? "That is not the gateway token." : "This link has been used or has expired. Get a new one.";
  // A link is too long to guess, and lets the owner in from an address that is locked out.
  if (code.empty() || !correct) {
    const auto refusal = co_await auth_.verify(request.peer, auth_.token(), correct, wrong);
    if (refusal) co_return with_headers(error_response(refusal->status, refusal->message), *refusal);
  }

  const std::string cookie = random_id(sign_in_digits);
  const auto stored = co_await writer_.try_commit([&](store::Transaction& tx) {
    const auto row = tx.insert("INSERT INTO browsers VALUES (?, ?)", {digest(cookie), tx.now() + cookie_lifetime});
    tx.run("DELETE FROM browsers WHERE rowid <= ?", {row.value() - most_browsers});
  });
  co_return stored ? setting_cookie(request, cookie, cookie_lifetime) : error_response(503, stored.error().message);
}

Task<net::ServerResponse> SignIns::sign_out(net::ServerRequest request) {
  const auto stored = co_await writer_.try_commit([&](store::Transaction& tx) {
    tx.run("DELETE FROM browsers WHERE digest = ?", {digest(presented_cookie(request))});
  });
  signed_out_.notify();
  co_return stored ? setting_cookie(request, "", 0s) : error_response(503, stored.error().message);
}

}  // namespace crewd::web
