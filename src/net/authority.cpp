#include "authority.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"

namespace crewd::net {
namespace {

constexpr long seconds_in_day = 24L * 3600;

struct Subject {
  std::string name;
  EVP_PKEY* key;
  long days;
  std::vector<std::pair<int, std::string>> extensions;
};

/// With no issuer it signs itself. Null on a failure.
std::shared_ptr<X509> issue_certificate(const Subject& subject, X509* issuer, EVP_PKEY* issuer_key) {
  std::shared_ptr<X509> owner(X509_new(), X509_free);
  X509* made = owner.get();
  if (made == nullptr) throw std::bad_alloc();
  if (issuer == nullptr) issuer = made;
  X509_set_version(made, X509_VERSION_3);
  ASN1_INTEGER_set_uint64(X509_get_serialNumber(made), std::stoull(random_id(15), nullptr, 16));
  X509_gmtime_adj(X509_getm_notBefore(made), -seconds_in_day);
  X509_gmtime_adj(X509_getm_notAfter(made), subject.days * seconds_in_day);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_UTF8,
                             reinterpret_cast<const unsigned char*>(subject.name.c_str()), -1, -1, 0);
  X509_set_issuer_name(made, X509_get_subject_name(issuer));
  X509_set_pubkey(made, subject.key);
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, made, nullptr, nullptr, 0);
  for (const auto& [kind, value] : subject.extensions) {
    const std::shared_ptr<X509_EXTENSION> extension(X509V3_EXT_nconf_nid(nullptr, &context, kind, value.c_str()),
                                                    X509_EXTENSION_free);
    if (!extension || X509_add_ext(made, extension.get(), -1) != 1) return nullptr;
  }
  return X509_sign(made, issuer_key, EVP_sha256()) > 0 ? owner : nullptr;
}

}  // namespace

Result<Authority> Authority::make() {
  const Finally leave_nothing(OPENSSL_thread_stop);
  Authority made;
  made.key_.reset(EVP_EC_gen("P-256"), EVP_PKEY_free);
  made.server_key_.reset(EVP_EC_gen("P-256"), EVP_PKEY_free);
  made.context_.reset(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (made.key_ && made.server_key_ && made.context_) {
    set_stream_options(made.context_.get());
    // Each connection has a certificate of its own, so there is nothing to resume.
    SSL_CTX_set_num_tickets(made.context_.get(), 0);
    SSL_CTX_set_session_cache_mode(made.context_.get(), SSL_SESS_CACHE_OFF);
    made.certificate_ = issue_certificate({"crewd workbench authority " + random_id(8),
                                           made.key_.get(),
                                           3650,
                                           {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                                            {NID_key_usage, "critical,keyCertSign"},
                                            {NID_subject_key_identifier, "hash"}}},
                                          nullptr, made.key_.get());
  }
  if (!made.certificate_) return fail("No certificate can be made: {}", take_tls_error().message());
  return made;
}

std::string Authority::pem() const {
  const std::shared_ptr<BIO> text(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_X509(text.get(), certificate_.get());
  char* start = nullptr;
  const long size = BIO_get_mem_data(text.get(), &start);
  return {start, static_cast<std::size_t>(size)};
}

Result<TlsSession> Authority::start(int socket, const std::string& host) const {
  std::string names = (to_endpoint(host) ? "IP:" : "DNS:") + host;
  if (is_loopback(host)) names += ",DNS:localhost,IP:127.0.0.1";
  const auto certificate = issue_certificate({"crewd workbench",
                                              server_key_.get(),
                                              30,
                                              {{NID_subject_alt_name, names},
                                               {NID_key_usage, "critical,digitalSignature"},
                                               {NID_ext_key_usage, "serverAuth"},
                                               {NID_authority_key_identifier, "keyid"}}},
                                             certificate_.get(), key_.get());
  SSL* session = SSL_new(context_.get());
  TlsSession owner(session);
  if (!certificate || session == nullptr || !owner.attach(socket) ||
      SSL_use_cert_and_key(session, certificate.get(), server_key_.get(), nullptr, 1) != 1) {
    return fail("TLS cannot start: {}", take_tls_error().message());
  }
  SSL_set_accept_state(session);
  return owner;
}

}  // namespace crewd::net
