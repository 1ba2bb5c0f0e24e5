// The HTTP/1.1 server, on a TCP address or a Unix socket. It runs in a Scope, and stopping the scope closes the
// listening socket and every connection. Use from the event loop only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "crewd/base/async.hpp"
#include "crewd/base/result.hpp"
#include "crewd/net/http.hpp"
#include "crewd/net/url.hpp"

namespace crewd::net {

struct ServerRequest {
  std::string method;
  std::string path;  ///< Decoded, and not normalised: it may hold "..".
  Fields query;      ///< Decoded.
  Headers headers;
  std::string body;
  std::string peer;  ///< "127.0.0.1", "::1"; empty on a Unix socket.
};

class BodyWriter {
 public:
  virtual ~BodyWriter() = default;
  /// Sends the bytes now. One write at a time. False when the client has gone or has stopped reading.
  virtual Task<bool> write(std::string bytes) = 0;
};

struct ServerResponse {
  int status = 200;
  Headers headers;  ///< The server sets Content-Length, Transfer-Encoding and Connection.
  std::string body;
  /// When set, the head goes out at once and this writes the body, for as long as it likes. The function is kept
  /// alive until its task ends, so it may be a coroutine lambda that captures.
  std::function<Task<>(BodyWriter&)> stream;
};

/// A handler, and its stream, is cancelled when the client goes away. An exception ends only that connection.
/// A HEAD request reaches the handler as it is, and the body of the answer is dropped.
using Handler = std::function<Task<ServerResponse>(ServerRequest)>;

struct ServerLimits {
  std::size_t max_body = std::size_t{4} << 20;   ///< More is answered with 413, and a head over 64 KB with 431.
  std::size_t max_held = std::size_t{64} << 20;  ///< For the bodies over 64 KB of all open requests. More gets 503.
  std::size_t max_connections = 256;             ///< A further client replaces an idle one, waits, or gets 503.
  Duration transfer_time = 30s;                  ///< For the next request to arrive whole, and for each write.
  Duration handler_time = 15min;                 ///< For a handler to return. Its stream has no limit.
};

struct Listener {
  std::uint16_t port = 0;  ///< The TCP port in use.
  Job accepting;           ///< Cancelling it frees the address, and leaves open connections to finish.
};

/// `address` is numeric ("127.0.0.1", "0.0.0.0", "::1") or "localhost". Port 0 picks a free one.
Result<Listener> serve_tcp(Scope& scope, std::string_view address, std::uint16_t port, Handler handler,
                           ServerLimits limits = {});

/// The socket is for this user alone, and its folder's path may be of any length. One that nobody listens on is
/// replaced.
Result<Listener> serve_unix(Scope& scope, const std::filesystem::path& path, Handler handler, ServerLimits limits = {});

}  // namespace crewd::net
