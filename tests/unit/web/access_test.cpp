#include "crewd/web/access.hpp"

#include "crewd/base/files.hpp"
#include "crewd/config/http.hpp"
#include "crewd/net/digest.hpp"

#include "support/catch.hpp"
#include "support/loop.hpp"
#include "support/scratch.hpp"

namespace crewd::web {
namespace {

struct Door {
  Door() {
    const auto fine = [](net::ServerRequest) -> Task<net::ServerResponse> { co_return net::ServerResponse{}; };
    routes.add({.path = "/private", .handler = fine});
    routes.add({.path = "/public", .access = Access::anyone, .handler = fine});
    keeper.set_token("open sesame");
  }

  int status(std::string path, net::Headers headers = {}, std::string peer = "10.0.0.1") {
    headers.push_back({"Host", "127.0.0.1:1"});
    return loop.run(keeper.serve({.method = "GET", .path = path, .headers = headers, .peer = peer})).status;
  }
  int guess(const std::string& token, std::string peer = "10.0.0.1") {
    return status("/private", {{"Authorization", "Bearer " + token}}, std::move(peer));
  }

  test::Loop loop;
  std::shared_ptr<config::Http> http = std::make_shared<config::Http>();
  config::Live config{std::make_shared<config::Snapshot>(config::Snapshot{.http = http})};
  Routes routes;
  Authenticator keeper{loop, config, routes};
};

TEST_CASE("only this gateway's own names and pages are served") {
  struct Row {
    const char* name;
    const char* host;
    const char* origin;
    bool served;
  };
  const Row row = GENERATE(values<Row>({
      {"an address", "127.0.0.1:18789", "", true},
      {"an IPv6 address", "[::1]:18789", "http://[::1]:18789", true},
      {"localhost in capitals", "LocalHost:18789", "http://localhost:18789", true},
      {"a rebound name", "other.example:18789", "http://other.example:18789", false},
      {"a name that starts like an address", "127.0.0.1.other.example", "", false},
      {"no host", "", "", false},
      {"another site's page", "127.0.0.1:18789", "https://other.example", false},
      {"a page on another port", "localhost:18789", "http://localhost:3000", false},
      {"a sandboxed page", "localhost:18789", "null", false},
      {"a proxy that keeps the host", "crew.example", "https://crew.example", true},
      {"a proxy that replaces it", "127.0.0.1:18789", "https://crew.example", true},
      {"an allowed name on another port", "127.0.0.1:18789", "https://crew.example:8443", false},
  }));
  CAPTURE(row.name);
  CHECK(!refuse_site({{"Host", row.host}, {"Origin", row.origin}}, {"https://crew.example:443/"}) == row.served);
}

TEST_CASE_METHOD(Door, "an owner's route needs the token, and others do not look at it") {
  CHECK(status("/private") == 401);
  CHECK(guess("open sesam") == 401);
  CHECK(guess("open sesame") == 200);
  CHECK(status("/private", {{"authorization", "bearer  open sesame"}}) == 200);
  CHECK(status("/public", {{"Authorization", "Bearer a key of its own"}}) == 200);
  CHECK(status("/nowhere") == 404);

  keeper.also_admit([](const net::ServerRequest& request) { return net::header(request.headers, "Cookie") == "ok"; });
  CHECK(status("/private", {{"Cookie", "ok"}}) == 200);
  CHECK(status("/private", {{"Cookie", "ok"}, {"Origin", "http://other.example"}}) == 403);
}

TEST_CASE_METHOD(Door, "from loopback, or at a long token, guessing is slowed down and locks nobody out") {
  const bool loopback = GENERATE(true, false);
  const std::string peer = loopback ? "127.0.0.1" : "10.0.0.1";
  if (!loopback) keeper.set_token(std::string(48, 'a'));
  const Duration start = loop.awake();
  for (int i = 0; i < http->guesses.attempts; ++i) CHECK(guess("wrong", peer) == 401);
  CHECK(guess("wrong", "10.0.0.2") == 401);
  CHECK(loop.awake() == start);

  CHECK(guess("wrong", peer) == 429);
  CHECK(guess(keeper.token(), peer) == 200);
  CHECK(loop.awake() == start + 2 * Authenticator::suspects_wait);

  loop.advance(http->guesses.window);
  CHECK(guess("wrong", peer) == 401);
}

TEST_CASE_METHOD(Door, "an address that guesses at a password is locked out of that password alone, for a time") {
  keeper.also_admit([](const net::ServerRequest& request) { return net::header(request.headers, "Cookie") == "ok"; });
  for (int i = 0; i < http->guesses.attempts; ++i) CHECK(guess("wrong") == 401);
  loop.advance(http->guesses.lockout - 1s);
  CHECK(guess("wrong") == 429);
  CHECK(guess("open sesame") == 429);
  CHECK(guess("open sesame", "10.0.0.2") == 200);
  CHECK(status("/private", {{"Cookie", "ok"}}) == 200);
  CHECK(!loop.run(keeper.verify("10.0.0.1", "the hooks' token", true, "")));

  loop.advance(1s);
  CHECK(guess("open sesame") == 200);
}

TEST_CASE_METHOD(Door, "neither rare mistakes nor a crowd of strangers lock an address out") {
  for (int i = 0; i < 2 * http->guesses.attempts; ++i) {
    CHECK(guess("wrong") == 401);
    loop.advance(http->guesses.window / 2);
  }
  for (int i = 0; i < 1100; ++i) guess("wrong", fmt::format("10.1.{}.{}", i / 256, i % 256));
  CHECK(guess("open sesame") == 200);
}

TEST_CASE("a token is generated once, unless the config has one") {
  const test::Scratch home;
  config::Snapshot config{.paths = {.state = home.path()}};
  const std::string generated = gateway_token(config).value();
  CHECK(generated.size() == 48);
  CHECK(gateway_token(config).value() == generated);
  CHECK(fs::status(home.path() / "crewd/gateway-token").permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));

  home.write("crewd/gateway-token", "\xEF\xBB\xBFmy own token\r\n");
  CHECK(gateway_token(config).value() == "my own token");
  config.listener.token = "configured";
  CHECK(gateway_token(config).value() == "configured");
}

TEST_CASE("secrets are hashed and compared") {
  CHECK(net::sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  CHECK(!net::matches_secret("", ""));
}

}  // namespace
}  // namespace crewd::web
