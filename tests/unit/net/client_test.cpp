#include "crewd/base/text.hpp"

#include "loopback.hpp"
#include "support/catch.hpp"

namespace crewd::test {
namespace {

using net::Failure;

constexpr const char* plain_hello = "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello";

}  // namespace

TEST_CASE("every way of framing a body is read") {
  struct Row {
    const char* name;
    const char* bytes;
    std::optional<Failure> failure;
  };
  const Row row = GENERATE(values<Row>(
      {{"by length", plain_hello, {}},
       {"in chunks", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n", {}},
       {"until the end", "HTTP/1.0 200 OK\r\n\r\nhello", {}},
       {"after an interim response", "HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 200 OK\r\n\r\nhello", {}},
       {"cut short", "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhel", Failure::interrupted},
       {"no last chunk", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n", Failure::interrupted},
       {"no answer", "", Failure::interrupted},
       {"not HTTP", "SSH-2.0-OpenSSH\r\n", Failure::interrupted},
       {"stated to be too long", "HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n", Failure::too_large},
       {"found to be too long", "HTTP/1.1 200 OK\r\n\r\nhello!", Failure::too_large}}));
  CAPTURE(row.name);
  on_loopback([&](Loopback& loop) -> Task<> {
    const auto response = co_await loop.client->send({.url = "http://" + loop.reply_with(row.bytes), .max_body = 5});
    REQUIRE(failure_of(response) == row.failure);
    CHECK((response ? response->body == "hello" : response.error().sent));
    CHECK(loop.requests.size() == 1);
  });
}

TEST_CASE("a connection is used again only while that is safe") {
  struct Row {
    const char* name;
    const char* bytes;
    bool stay;
    int connections;
  };
  const Row row =
      GENERATE(values<Row>({{"kept open", plain_hello, true, 1},
                            {"closed without notice", plain_hello, false, 2},
                            {"about to be closed", "HTTP/1.1 204 OK\r\nConnection: close\r\n\r\n", true, 2},
                            {"about to expire", "HTTP/1.1 204 OK\r\nKeep-Alive: timeout=1\r\n\r\n", true, 2},
                            {"with bytes left over", "HTTP/1.1 204 OK\r\n\r\nextra", true, 2}}));
  CAPTURE(row.name);
  on_loopback([&](Loopback& loop) -> Task<> {
    const std::string url = "http://" + loop.reply_with(row.bytes, row.stay);
    CHECK((co_await loop.get(url)).has_value());
    co_await system_clock().sleep(10ms);
    const auto second = co_await loop.get(url);
    CHECK(second);
    CHECK(loop.connections == row.connections);
    loop.client->drop_idle();
    co_await loop.get(url);
    CHECK(loop.connections == row.connections + 1);
  });
}

TEST_CASE("connections that are made ahead carry no request, are not made twice, and are then used") {
  on_loopback([&](Loopback& loop) -> Task<> {
    const std::string url = "http://" + loop.reply_with(plain_hello, true);
    CHECK(co_await loop.client->preconnect(url + "/one", 2));
    CHECK(co_await loop.client->preconnect(url + "/another", 2));
    CHECK((co_await loop.get(url)).has_value());
    CHECK(loop.connections == 2);
    CHECK(loop.requests.size() == 1);
    CHECK_FALSE(co_await loop.client->preconnect("ftp://127.0.0.1", 2));
  });
}

TEST_CASE("a request that a pooled connection swallowed is not sent again") {
  on_loopback([](Loopback& loop) -> Task<> {
    const std::string url = "http://" + loop.play([](net::Stream& stream) -> Task<> {
      co_await read_head(stream);
      co_await say(stream, plain_hello);
      co_await read_head(stream);
    });
    co_await loop.get(url);
    const auto second = co_await loop.get(url);
    REQUIRE(failure_of(second) == Failure::interrupted);
    CHECK(second.error().sent);
    CHECK(loop.connections == 1);
  });
}

TEST_CASE("what cannot be sent safely is not sent") {
  on_loopback([](Loopback& loop) -> Task<> {
    const std::string host = loop.reply_with(plain_hello, true);
    const std::string url = "http://" + host;
    co_await loop.get(url);
    const std::vector<net::Request> requests{{.url = url, .headers = {{"A", "1\r\nB: 2"}}},
                                             {.url = url, .headers = {{"A\n", "1"}}},
                                             {.method = "GET /", .url = url},
                                             {.url = "ftp://" + host},
                                             {.url = url, .allow_address = [](std::string_view) { return false; }}};
    for (const net::Request& request : requests) {
      const auto response = co_await loop.client->send(request);
      REQUIRE(failure_of(response) == Failure::invalid);
      CHECK_FALSE(response.error().sent);
    }
    CHECK(loop.requests.size() == 1);
  });
}

TEST_CASE("the address check sees what a host resolves to") {
  // The first goes to the system's resolver, which needs no name server for it.
  const char* host = GENERATE("127.1", "[::ffff:127.0.0.1]", "localhost");
  CAPTURE(host);
  on_loopback([&](Loopback& loop) -> Task<> {
    const std::string url = "http://" + replace_all(loop.reply_with(plain_hello, true), "127.0.0.1", host);
    const auto allowed = co_await loop.client->send(
        {.url = url, .allow_address = [](std::string_view address) { return address == "127.0.0.1"; }});
    const auto refused =
        co_await loop.client->send({.url = url, .allow_address = [](std::string_view) { return false; }});
    CHECK(allowed);
    CHECK(failure_of(refused) == Failure::invalid);
  });
}

TEST_CASE("a refused connection names the host and not the path") {
  on_loopback([](Loopback& loop) -> Task<> {
    const auto listener = net::serve_tcp(loop.scope, "127.0.0.1", 0, {}).value();
    listener.accepting.cancel();
    co_await listener.accepting.join();
    const auto response = co_await loop.get(fmt::format("http://127.0.0.1:{}/secret", listener.port));
    REQUIRE(failure_of(response) == Failure::unreachable);
    CHECK_FALSE(response.error().sent);
    CHECK(response.error().message.contains("127.0.0.1"));
    CHECK_FALSE(response.error().message.contains("secret"));
  });
}

TEST_CASE("a wait is bounded") {
  on_loopback([](Loopback& loop) -> Task<> {
    const std::string silent = "http://" + loop.play(until_closed);
    const std::string endless = "http://" + loop.play([](net::Stream& stream) -> Task<> {
      for (co_await say(stream, "HTTP/1.1 200 OK\r\n\r\n");; co_await say(stream, "x"))
        co_await system_clock().sleep(5ms);
    });
    const auto idle = co_await loop.client->send({.url = silent, .idle_timeout = 300ms});
    const auto whole = co_await loop.client->send({.url = endless, .timeout = 300ms});
    CHECK(failure_of(idle) == Failure::timed_out);
    CHECK(failure_of(whole) == Failure::timed_out);
  });
}

TEST_CASE("a sink takes only a successful body") {
  on_loopback([](Loopback& loop) -> Task<> {
    std::string seen;
    const auto sink = [&](const net::Response& /*head*/, std::string_view bytes) { return !(seen += bytes).empty(); };
    const auto good = co_await loop.get("http://" + loop.reply_with(plain_hello), sink);
    const auto bad = co_await loop.get("http://" + loop.reply_with("HTTP/1.1 429 No\r\n\r\nslow down"), sink);
    CHECK(seen == "hello");
    CHECK(good.value().body.empty());
    CHECK(bad.value().body == "slow down");
  });
}

TEST_CASE("a proxy is asked in the way that each request needs") {
  on_loopback([](Loopback& loop) -> Task<> {
    const std::string proxy = "http://me:p%40ss@" + loop.reply_with("HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n");
    loop.variables = {{"HTTP_PROXY", proxy}, {"https_proxy", proxy}};

    co_await loop.get("http://origin.test/a?b");
    const auto tunnelled = co_await loop.get("https://origin.test/a");
    co_await loop.client->connect("wss://origin.test:8443/a", 30s);
    co_await loop.client->send({.url = "http://192.0.2.1/", .allow_address = [](std::string_view) { return true; }});
    co_await loop.client->send({.url = "http://192.0.2.1/", .allow_address = [](std::string_view) { return false; }});

    std::vector<std::string> asked;
    for (const std::string& request : loop.requests) {
      asked.push_back(request.substr(0, request.find(" HTTP/")));
      CHECK(request.contains("Proxy-Authorization: Basic bWU6cEBzcw==\r\n"));
    }
    CHECK(asked == std::vector<std::string>{"GET http://origin.test/a?b", "CONNECT origin.test:443",
                                            "CONNECT origin.test:8443", "CONNECT 192.0.2.1:80"});
    REQUIRE(failure_of(tunnelled) == Failure::unreachable);
    CHECK_FALSE(tunnelled.error().sent);
  });
}

}  // namespace crewd::test
