// A certificate authority that lives in memory, for ending a client's TLS in a server's name.
#pragma once

#include <memory>
#include <string>

#include "tls.hpp"

namespace crewd::net {

class Authority {
 public:
  /// Takes milliseconds. Call it on a worker thread.
  static Result<Authority> make();

  [[nodiscard]] std::string pem() const;
  /// The server's side of a session, with a new certificate for `host`. The socket stays the caller's.
  [[nodiscard]] Result<TlsSession> start(int socket, const std::string& host) const;

 private:
  std::shared_ptr<EVP_PKEY> key_;
  std::shared_ptr<EVP_PKEY> server_key_;
  std::shared_ptr<X509> certificate_;
  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace crewd::net
