// Who may call a route over TCP. Use from the event loop only.
//
// An owner's route needs the gateway token, or a credential registered with also_admit(). A route for anyone is called
// whatever its Authorization header holds, so one with keys of its own reads bearer_token() and asks verify().
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/config/snapshot.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::web {

struct Refusal {
  int status = 400;
  std::string message;
  Duration retry_after{};
};

/// The refusal in an API's own words, with the headers that go with it.
[[nodiscard]] net::ServerResponse with_headers(net::ServerResponse worded, const Refusal& refusal);

/// Empty when the request has none.
[[nodiscard]] std::string_view bearer_token(const net::ServerRequest& request);

/// Refuses a host name that someone else's DNS could have pointed here, and a request made by another site's page.
[[nodiscard]] std::optional<Refusal> refuse_site(const net::Headers& headers,
                                                 const std::vector<std::string>& allowed_origins);

/// The config's token or password; else the one in `gateway-token` in our state folder, generated if need be.
[[nodiscard]] Result<std::string> gateway_token(const config::Snapshot& config);

class Authenticator {
 public:
  using Credential = std::function<bool(const net::ServerRequest&)>;

  static constexpr Duration suspects_wait = 1s;

  Authenticator(Clock& clock, const config::Live& config, const Routes& routes)
      : clock_(clock), config_(config), routes_(routes) {}

  /// Nothing matches the token until it is set.
  void set_token(std::string token) { token_ = std::move(token); }
  [[nodiscard]] const std::string& token() const { return token_; }
  /// Another proof of being the owner, such as a cookie. It must be too long to guess: failures are not counted.
  void also_admit(Credential credential) { credentials_.push_back(std::move(credential)); }

  /// The TCP listener's handler.
  Task<net::ServerResponse> serve(net::ServerRequest request);

  /// Counts an address's guess at a secret, and refuses a wrong one with 401. After too many, the address is locked out
  /// of that secret: every guess gets 429. Where that could lock the owner out for no gain, because the address is
  /// loopback or the secret too long to guess, each verdict only waits, and the right guess is still let in.
  Task<std::optional<Refusal>> verify(std::string peer, std::string secret, bool correct, std::string wrong);

 private:
  struct Failures {
    int count = 0;
    Duration until{};  ///< When they are forgotten.
  };

  Task<std::optional<Refusal>> identify(const net::ServerRequest& request);

  Clock& clock_;
  const config::Live& config_;
  const Routes& routes_;
  std::string token_;
  std::vector<Credential> credentials_;
  /// By address and secret.
  std::map<std::pair<std::string, std::string>, Failures> failures_;
};

}  // namespace crewd::web
