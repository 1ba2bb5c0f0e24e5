#include "tls.hpp"

#include <cerrno>

#include <boost/asio/error.hpp>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"

#include "ticket.hpp"

namespace crewd::net {
namespace {

class TlsErrors final : public boost::system::error_category {
 public:
  [[nodiscard]] const char* name() const noexcept override { return "tls"; }
  [[nodiscard]] std::string message(int value) const override {
    const char* reason = ERR_reason_error_string(static_cast<unsigned>(value));
    return reason != nullptr ? reason : "TLS failed";
  }
};

/// OpenSSL's own socket BIO uses write(2), which raises SIGPIPE.
BIO* make_sender(int socket) {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "send");
    BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) -> long { return command == BIO_CTRL_FLUSH ? 1 : 0; });
    BIO_meth_set_write(made, [](BIO* bio, const char* data, int size) {
      const auto sent = send_some(*static_cast<int*>(BIO_get_data(bio)), {data, static_cast<std::size_t>(size)});
      BIO_clear_retry_flags(bio);
      if (sent < 0 && errno == EAGAIN) BIO_set_retry_write(bio);
      return static_cast<int>(sent);
    });
    BIO_meth_set_destroy(made, [](BIO* bio) {
      delete static_cast<int*>(BIO_get_data(bio));
      return 1;
    });
    return made;
  }();
  BIO* bio = BIO_new(method);
  if (bio == nullptr) throw std::bad_alloc();
  BIO_set_data(bio, new int(socket));
  BIO_set_init(bio, 1);
  return bio;
}

}  // namespace

ErrorCode take_tls_error() {
  static const TlsErrors category;
  const auto code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return {ERR_GET_REASON(code), boost::system::system_category()};
  return {code != 0 ? static_cast<int>(code) : 1, category};
}

void set_stream_options(SSL_CTX* context) {
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  // Many servers close without saying so. A length, chunks or frames still show whether anything was cut off.
  SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context,
                   SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
}

void OpenSslFree::operator()(SSL* session) const { SSL_free(session); }
void OpenSslFree::operator()(SSL_CTX* context) const { SSL_CTX_free(context); }

bool TlsSession::attach(int socket) {
  SSL_set0_wbio(session_.get(), make_sender(socket));
  return SSL_set_rfd(session_.get(), socket) == 1;
}

Attempt TlsSession::handshake() {
  const Attempt attempt = outcome(SSL_do_handshake(session_.get()), 0);
  // What OpenSSL keeps for each thread would stay while the worker rests, and leak if OpenSSL shut down before it.
  OPENSSL_thread_stop();
  return attempt;
}

Attempt TlsSession::read(std::span<char> into) {
  std::size_t bytes = 0;
  const int result = SSL_read_ex(session_.get(), into.data(), into.size(), &bytes);
  const Attempt attempt = outcome(result, bytes);
  // Reading a session ticket sets up the write buffer, whose 16 KB would stay for as long as the answer takes. Before
  // 3.0.14, OpenSSL can do this safely only between records, which is what "RH" means.
  if (attempt.wait == Wait::readable && std::string_view(SSL_rstate_string(session_.get())) == "RH") {
    SSL_free_buffers(session_.get());
  }
  return attempt;
}

Attempt TlsSession::write(std::string_view bytes) {
  std::size_t written = 0;
  const int result = SSL_write_ex(session_.get(), bytes.data(), bytes.size(), &written);
  return outcome(result, written);
}

std::string TlsSession::certificate_problem() const {
  const long verdict = SSL_get_verify_result(session_.get());
  return verdict == X509_V_OK ? "" : X509_verify_cert_error_string(verdict);
}

Attempt TlsSession::outcome(int result, std::size_t bytes) const {
  const ErrorCode system_error = last_error();
  switch (SSL_get_error(session_.get(), result)) {
    case SSL_ERROR_NONE:
      return {.bytes = bytes};
    case SSL_ERROR_WANT_READ:
      return {.wait = Wait::readable};
    case SSL_ERROR_WANT_WRITE:
      return {.wait = Wait::writable};
    case SSL_ERROR_ZERO_RETURN:
      return {.error = boost::asio::error::eof};
    case SSL_ERROR_SYSCALL:
      ERR_clear_error();
      return {.error = system_error ? system_error : ErrorCode(boost::asio::error::connection_reset)};
    default:
      return {.error = take_tls_error()};
  }
}

Result<TlsContext> TlsContext::make(const TrustSources& sources) {
  SSL_CTX* context = SSL_CTX_new(TLS_client_method());
  if (context == nullptr) return fail("TLS cannot start: {}", take_tls_error().message());
  TlsContext owner(context);
  set_stream_options(context);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  Ticket::collect(context);
  owner.trust_ = std::make_unique<Trust>(context, sources);
  for (const std::string& problem : owner.trust_->problems()) log::warn("{}", problem);
  return owner;
}

std::string TlsContext::advice() const {
  return trust_->problems().empty() ? "To trust a private authority, set SSL_CERT_FILE"
                                    : join(trust_->problems(), ". ");
}

Result<TlsSession> TlsContext::start(int socket, std::string host, std::shared_ptr<Ticket> ticket) const {
  SSL* session = SSL_new(context_.get());
  if (session == nullptr) return fail("TLS cannot start: {}", take_tls_error().message());
  if (ticket) ticket->offer_to(session);
  TlsSession owner(session, std::move(ticket));
  SSL_set_connect_state(session);
  SSL_set_hostflags(session, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  if (host.ends_with('.')) host.pop_back();
  // To OpenSSL, an empty name means any host, and a leading dot any host under it.
  if (host.empty() || host.starts_with('.')) return fail("it is not a host name");
  const bool named = to_endpoint(host) ? X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1
                                       : SSL_set_tlsext_host_name(session, host.c_str()) == 1 &&
                                             SSL_set1_host(session, host.c_str()) == 1;
  if (!named || !owner.attach(socket)) return fail("TLS cannot start: {}", take_tls_error().message());
  return owner;
}

}  // namespace crewd::net
