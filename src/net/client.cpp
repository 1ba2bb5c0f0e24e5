#include "crewd/net/http.hpp"

#include "dialer.hpp"
#include "exchange.hpp"
#include "pool.hpp"
#include "websocket.hpp"

namespace crewd::net {
namespace {

constexpr Duration websocket_handshake_limit = 20s;

/// `scheme` is "http" or "ws", and stands for its secure form too.
Outcome<Location> locate(std::string_view url, const std::string& scheme) {
  auto location = parse_location(url);
  if (location && (location->scheme == scheme || location->scheme == scheme + "s")) return std::move(*location);
  return std::unexpected(Fault{.kind = Failure::invalid,
                               .message = fmt::format("the URL must be {0}:// or {0}s://, then a valid host", scheme)});
}

std::string origin_of(const Location& location, std::string_view unix_socket = {}) {
  return fmt::format("{} {} {}", location.scheme, location.authority(), unix_socket);
}

Result<> check_request(const Request& request) {
  if (!is_token(request.method)) return fail("the method is not a single word");
  return check_headers(request.headers);
}

/// Takes the request's body.
std::string write_request(Request& request, const Location& location, const Connection& connection) {
  Headers own;
  const auto unless_given = [&](const char* name, std::string value) {
    if (header(request.headers, name).empty()) own.push_back({name, std::move(value)});
  };
  unless_given("Host", location.authority());
  unless_given("User-Agent", "crewd");
  if (!location.credentials.empty()) unless_given("Authorization", basic_authorization(location.credentials));
  if (!request.body.empty() || (request.method != "GET" && request.method != "HEAD")) {
    own.push_back({"Content-Length", std::to_string(request.body.size())});
  }
  std::string origin;
  if (connection.forwarding) {
    origin = "http://" + location.authority();
    own.insert(own.end(), connection.forwarding->begin(), connection.forwarding->end());
  }
  const std::string first_line = fmt::format("{} {}{} HTTP/1.1", request.method, origin, location.target);
  return std::move(request.body.insert(0, write_head(first_line, own, request.headers)));
}

class PooledClient final : public Client {
 public:
  explicit PooledClient(Variables variable) : dialer_(std::move(variable)) {}

  Task<Outcome<Response>> send(Request request, BodySink sink) override {
    CREWD_CO_TRY(const auto& location, locate(request.url, "http"));
    if (const auto valid = check_request(request); !valid)
      co_return fault(Failure::invalid, location.host, valid.error().message);

    const Timeouts timeouts{.idle = request.idle_timeout, .until = awake_after(request.timeout)};
    std::string origin = origin_of(location, request.unix_socket);
    CREWD_CO_TRY(auto&& connection, co_await acquire(origin, location, request, timeouts));

    using Kind = MessageParser::Kind;
    connection.stream->limit(timeouts);
    CREWD_CO_TRY(auto&& answer,
                 co_await perform(*connection.stream,
                                  {.host = location.host,
                                   .bytes = write_request(request, location, connection),
                                   .expected = request.method == "HEAD" ? Kind::response_without_body : Kind::response,
                                   .max_body = request.max_body,
                                   .sink = std::move(sink)}));
    if (answer.reusable)
      pool_.put(std::move(origin), std::move(connection), header(answer.response.headers, "Keep-Alive"));
    co_return std::move(answer.response);
  }

  Task<Outcome<std::shared_ptr<WebSocket>>> connect(std::string url, Duration silence_limit) override {
    CREWD_CO_TRY(const auto& location, locate(url, "ws"));
    CREWD_CO_TRY(auto&& connection, co_await dialer_.dial(location, {}, {}));
    connection.stream->limit({.until = awake_after(std::min(silence_limit, websocket_handshake_limit))});
    co_return co_await open_websocket(std::move(connection.stream), location, silence_limit);
  }

  Task<bool> preconnect(std::string url, int count) override {
    const auto location = locate(url, "http");
    if (!location) co_return false;
    const std::string origin = origin_of(*location);
    for (int dialled = 0; dialled < count && pool_.count_lasting(origin) < count; ++dialled) {
      auto connection = co_await dialer_.dial(*location, {}, {});
      if (!connection) co_return false;
      pool_.put_unused(origin, std::move(*connection));
    }
    co_return true;
  }

  void drop_idle() override { pool_.clear(); }

 private:
  Task<Outcome<Connection>> acquire(const std::string& origin, const Location& location, const Request& request,
                                    Timeouts timeouts) {
    if (auto idle = pool_.take(origin, request.allow_address)) co_return std::move(*idle);
    if (!request.unix_socket.empty()) co_return co_await Dialer::dial_unix(request.unix_socket, timeouts);
    co_return co_await dialer_.dial(location, request.allow_address, timeouts);
  }

  Dialer dialer_;
  Pool pool_;
};

}  // namespace

std::unique_ptr<Client> make_client(Variables variable) { return std::make_unique<PooledClient>(std::move(variable)); }

}  // namespace crewd::net
