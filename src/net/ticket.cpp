#include "ticket.hpp"

// Sessions go in and out as copies, because OpenSSL spoils one whose connection ends without a TLS shutdown.
namespace crewd::net {

void Ticket::collect(SSL_CTX* context) {
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL);
  SSL_CTX_sess_set_new_cb(context, [](SSL* connection, SSL_SESSION* session) {
    if (auto* ticket = static_cast<Ticket*>(SSL_get_app_data(connection))) ticket->keep(session);
    return 0;
  });
}

void Ticket::offer_to(SSL* connection) {
  SSL_set_app_data(connection, this);
  const std::scoped_lock lock(mutex_);
  // Each resumption brings a new ticket, so a chain of them could outlast the certificate that began it.
  const X509* certificate = session_ ? SSL_SESSION_get0_peer(session_.get()) : nullptr;
  if (certificate == nullptr || X509_cmp_current_time(X509_get0_notAfter(certificate)) <= 0) return;
  const Session copy(SSL_SESSION_dup(session_.get()), SSL_SESSION_free);
  SSL_set_session(connection, copy.get());
}

void Ticket::keep(const SSL_SESSION* session) {
  const std::scoped_lock lock(mutex_);
  session_.reset(SSL_SESSION_dup(session));
}

void Ticket::forget() {
  const std::scoped_lock lock(mutex_);
  session_.reset();
}

}  // namespace crewd::net
