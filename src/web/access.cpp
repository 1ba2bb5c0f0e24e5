#include "crewd/web/access.hpp"

#include <algorithm>

#include "crewd/base/files.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/http.hpp"
#include "crewd/net/digest.hpp"
#include "crewd/net/url.hpp"

#include "refusals.hpp"

namespace crewd::web {
namespace {

constexpr std::size_t token_digits = 48;
constexpr std::size_t max_token_file = 4096;
constexpr std::size_t unguessable_bytes = 32;
constexpr std::size_t max_suspects = 1024;
constexpr std::size_t quoted_header_bytes = 100;
constexpr const char* where_the_token_is =
    "It is gateway.auth.token in openclaw.json, or else in crewd/gateway-token beside that file.";

Result<std::string> stored_token(const config::Paths& paths) {
  const fs::path file = paths.own() / "gateway-token";
  if (std::error_code unknown; fs::exists(file, unknown)) {
    const auto bytes = read_file(file, max_token_file);
    const auto text = bytes ? as_text(*bytes) : bytes;
    if (!text) return fail("{} cannot be used; delete it to get a new token: {}", file.string(), text.error().message);
    if (!trim(*text).empty()) return std::string(trim(*text));
  }
  std::string token = random_id(token_digits);
  CREWD_TRY(write_file(file, token + "\n"));
  return token;
}

bool locks_out(const config::GuessLimit& limit, std::string_view peer, std::string_view secret) {
  const bool loopback = peer == "::1" || peer.starts_with("127.") || peer.starts_with("::ffff:127.");
  return !(loopback && limit.exempt_loopback) && (limit.written || secret.size() < unguessable_bytes);
}

}  // namespace

net::ServerResponse with_headers(net::ServerResponse worded, const Refusal& refusal) {
  if (refusal.status == 401) worded.headers.push_back({"WWW-Authenticate", "Bearer"});
  if (const auto wait = std::chrono::ceil<std::chrono::seconds>(refusal.retry_after); wait > 0s) {
    worded.headers.push_back({"Retry-After", std::to_string(wait.count())});
  }
  return worded;
}

std::string_view bearer_token(const net::ServerRequest& request) {
  constexpr std::string_view scheme = "Bearer ";
  const std::string_view value = net::header(request.headers, "Authorization");
  return equal_ignoring_case(value.substr(0, scheme.size()), scheme) ? trim(value.substr(scheme.size())) : "";
}

std::optional<Refusal> refuse_site(const net::Headers& headers, const std::vector<std::string>& allowed_origins) {
  const auto refusal = [](std::string_view what, std::string_view value) {
    return Refusal{403, fmt::format("The {} \"{}\" is not allowed. If it is yours, add its address to "
                                    "gateway.controlUi.allowedOrigins in openclaw.json.",
                                    what, excerpt(value, quoted_header_bytes))};
  };
  const std::string_view host = net::header(headers, "Host");
  const std::string here = fmt::format("http://{}", host);
  const std::string name = net::host_of(here);
  if (!net::is_fixed_host(name) && (name.empty() || std::ranges::count(allowed_origins, name, net::host_of) == 0)) {
    return refusal("host", host);
  }
  const std::string_view written = net::header(headers, "Origin");
  if (written.empty()) return std::nullopt;
  const std::string origin = net::origin_of(written);
  if (origin.empty() ||
      (origin != net::origin_of(here) && std::ranges::count(allowed_origins, origin, net::origin_of) == 0)) {
    return refusal("origin", written);
  }
  return std::nullopt;
}

Result<std::string> gateway_token(const config::Snapshot& config) {
  if (!config.listener.token.empty()) return config.listener.token;
  auto token = stored_token(config.paths);
  if (token) remember_secret(*token);
  return token;
}

Task<net::ServerResponse> Authenticator::serve(net::ServerRequest request) {
  const Route* route = routes_.find(request);
  auto refusal = refuse_site(request.headers, config_.get()->http->allowed_origins);
  const Access needed = route ? route->access : Access::anyone;
  if (!refusal && needed == Access::owner) refusal = co_await identify(request);
  if (!refusal) co_return co_await routes_.serve(std::move(request), needed);

  co_return with_headers(route ? route->refuse(refusal->status, refusal->message)
                               : refusal_at(request.path, refusal->status, refusal->message),
                         *refusal);
}

Task<std::optional<Refusal>> Authenticator::identify(const net::ServerRequest& request) {
  if (std::ranges::any_of(credentials_, [&](const Credential& admits) { return admits(request); })) {
    co_return std::nullopt;
  }
  const std::string_view presented = bearer_token(request);
  if (presented.empty()) {
    co_return Refusal{401, fmt::format("Send the gateway token as \"Authorization: Bearer\". {}", where_the_token_is)};
  }
  co_return co_await verify(request.peer, token_, net::matches_secret(presented, token_),
                            fmt::format("That is not the gateway token. {}", where_the_token_is));
}

Task<std::optional<Refusal>> Authenticator::verify(std::string peer, std::string secret, bool correct,
                                                   std::string wrong) {
  const config::GuessLimit limit = config_.get()->http->guesses;
  const bool locks = locks_out(limit, peer, secret);
  const Duration now = clock_.awake();
  std::erase_if(failures_, [&](const auto& entry) { return now >= entry.second.until; });
  const std::pair guesser(peer, std::move(secret));
  const auto known = failures_.find(guesser);
  const Failures earlier = known == failures_.end() ? Failures{.until = now + limit.window} : known->second;
  const bool suspect = earlier.count >= limit.attempts;
  if (suspect && locks) {
    const Duration left = earlier.until - now;
    co_return Refusal{
        429, fmt::format("Too many wrong tokens have come from your address. Try again in {}.", describe(left)), left};
  }

  if (!correct) {
    // No count is shared between addresses, or strangers could use up the owner's.
    if (known == failures_.end() && failures_.size() >= max_suspects) {
      failures_.erase(std::ranges::min_element(failures_, {}, [](const auto& entry) { return entry.second.until; }));
    }
    Failures& failures = failures_[guesser] = earlier;
    if (!suspect && ++failures.count == limit.attempts) {
      log::warn("[http] {} keeps sending wrong tokens, and is {}", peer, locks ? "locked out" : "being slowed down");
    }
    if (failures.count >= limit.attempts) failures.until = now + (locks ? limit.lockout : limit.window);
  }
  // A quick answer to the right guess would give it away to someone who does not wait for the wrong ones.
  if (suspect) co_await clock_.sleep(suspects_wait);
  if (correct) co_return std::nullopt;
  co_return Refusal{suspect ? 429 : 401, std::move(wrong)};
}

}  // namespace crewd::web
