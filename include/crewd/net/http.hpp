// The HTTP and WebSocket client: pooled connections, TLS with host name checks, proxies. It follows no redirect.
// Use from the event loop only. Cancelling a call closes its connection.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/clock.hpp"
#include "crewd/base/result.hpp"

namespace crewd::net {

struct Header {
  std::string name;
  std::string value;
  bool operator==(const Header&) const = default;
};
using Headers = std::vector<Header>;

/// The value of the first header of that name, in any letter case; empty when there is none.
[[nodiscard]] std::string_view header(const Headers& headers, std::string_view name);

enum class Failure {
  invalid,      ///< The URL or a header cannot be sent, or `allow_address` refused the host.
  offline,      ///< This machine has no network: names do not resolve, or there is no route.
  unreachable,  ///< No connection could be made, or its certificate was refused.
  interrupted,  ///< The connection broke.
  timed_out,
  too_large,
};

struct Fault {
  Failure kind = Failure::interrupted;
  std::string message;  ///< Names the host, never the path or query.
  bool sent = false;    ///< The server may have acted on the request.
  int close_code = 0;   ///< With which the peer closed a WebSocket.
};

struct Request {
  std::string method = "POST";
  std::string url;
  Headers headers;
  std::string body;
  Duration idle_timeout = 30s;  ///< The longest wait for the next bytes.
  Duration timeout = 10min;     ///< For the whole exchange.
  std::size_t max_body = std::size_t{32} << 20;
  /// When set, the request goes to this Unix socket.
  std::string unix_socket;
  /// When set, it is asked about each resolved address ("10.0.0.1", "::1"), and only those it allows are used.
  std::function<bool(std::string_view)> allow_address;
};

struct Response {
  int status = 0;
  Headers headers;
  std::string body;
};

/// Takes the body of a 2xx response piece by piece. Returning false ends the exchange early, as a success.
using BodySink = std::function<bool(const Response& head, std::string_view bytes)>;

class WebSocket {
 public:
  enum class Payload { text, binary };

  virtual ~WebSocket() = default;
  /// The next message. One read at a time; pings are answered only while one is pending.
  /// Fails as `timed_out` when the peer has sent nothing, pongs included, for the socket's silence limit.
  virtual Task<Result<std::string, Fault>> read() = 0;
  /// Any number may be pending; they go out in order.
  virtual Task<Result<void, Fault>> write(std::string bytes, Payload payload = Payload::text) = 0;
  /// Takes a second at most, and ends a pending read.
  virtual Task<> close(int code = 1000) = 0;
  /// When the peer last sent anything.
  [[nodiscard]] virtual Time last_heard() const = 0;
};

class Client {
 public:
  virtual ~Client() = default;
  /// With a sink, a 2xx response's body goes there instead of into the Response.
  virtual Task<Result<Response, Fault>> send(Request request, BodySink sink = {}) = 0;
  /// `url` is ws:// or wss://. The socket pings a quiet peer, so that silence means a dead link.
  virtual Task<Result<std::shared_ptr<WebSocket>, Fault>> connect(std::string url, Duration silence_limit) = 0;
  /// Closes idle connections, which do not survive the machine's sleep.
  virtual void drop_idle() = 0;
  /// Dials until `count` idle connections to the URL's origin will last a few seconds more, so that requests in that
  /// time wait for no handshake. It sends no request. False when a connection could not be made.
  virtual Task<bool> preconnect(std::string /*url*/, int /*count*/) { co_return true; }
};

/// `variable` returns an environment variable or "": SSL_CERT_FILE, HTTPS_PROXY, NO_PROXY and their like.
[[nodiscard]] std::unique_ptr<Client> make_client(std::function<std::string(const std::string&)> variable);

}  // namespace crewd::net
