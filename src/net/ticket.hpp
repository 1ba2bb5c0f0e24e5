// What lets a TLS connection resume an earlier one's session, and so do without the certificate and its check.
#pragma once

#include <memory>
#include <mutex>

#include <openssl/ssl.h>

namespace crewd::net {

/// One server's latest. Handshakes run on workers, so any thread may use it.
class Ticket {
 public:
  /// Has the context's connections hand in the tickets that they are sent.
  static void collect(SSL_CTX* context);

  /// Before its handshake. The ticket must outlive the connection.
  void offer_to(SSL* connection);
  void forget();

 private:
  using Session = std::unique_ptr<SSL_SESSION, decltype(&SSL_SESSION_free)>;

  void keep(const SSL_SESSION* session);

  std::mutex mutex_;
  Session session_{nullptr, SSL_SESSION_free};
};

}  // namespace crewd::net
