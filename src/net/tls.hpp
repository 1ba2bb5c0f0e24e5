// TLS. Use from the event loop only, but for the handshake.
// Unlike in Asio's ssl::stream, OpenSSL works on the socket itself and frees its buffers between records, and the
// handshake can run on a worker. tests/bench/tls.cpp measures what that saves.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <openssl/types.h>

#include "crewd/base/result.hpp"

#include "socket.hpp"
#include "trust.hpp"

namespace crewd::net {

class Ticket;

struct OpenSslFree {
  void operator()(SSL* session) const;
  void operator()(SSL_CTX* context) const;
};

/// Leaves OpenSSL's error queue empty, as its next call requires.
[[nodiscard]] ErrorCode take_tls_error();
/// What a Stream expects of a session, on either side.
void set_stream_options(SSL_CTX* context);

class TlsSession {
 public:
  explicit TlsSession(SSL* session, std::shared_ptr<Ticket> ticket = {})
      : ticket_(std::move(ticket)), session_(session) {}

  [[nodiscard]] bool attach(int socket);
  /// Takes milliseconds and may read certificates from the disk. Call it on a worker thread.
  Attempt handshake();
  Attempt read(std::span<char> into);
  Attempt write(std::string_view bytes);
  /// Why the peer's certificate was refused; empty when it was not.
  [[nodiscard]] std::string certificate_problem() const;

 private:
  [[nodiscard]] Attempt outcome(int result, std::size_t bytes) const;

  std::shared_ptr<Ticket> ticket_;
  std::unique_ptr<SSL, OpenSslFree> session_;
};

/// Whom we trust. Making the first one initialises OpenSSL.
class TlsContext {
 public:
  static Result<TlsContext> make(const TrustSources& sources);

  /// What to tell someone whose server's certificate was refused.
  [[nodiscard]] std::string advice() const;

  /// The session accepts only a certificate for `host`, a name or an address. The socket stays the caller's.
  /// A `ticket` must never have served another host, since a resumed session is not checked again.
  [[nodiscard]] Result<TlsSession> start(int socket, std::string host, std::shared_ptr<Ticket> ticket = {}) const;

 private:
  explicit TlsContext(SSL_CTX* context) : context_(context) {}

  std::unique_ptr<Trust> trust_;
  std::unique_ptr<SSL_CTX, OpenSslFree> context_;
};

}  // namespace crewd::net
