#include <array>
#include <csignal>

#include <fcntl.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crewd/base/text.hpp"

#include "loopback.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::test {
namespace {

/// A TLS server with a fresh self-signed certificate. It answers with the name that the client asked for.
class TlsServer {
 public:
  explicit TlsServer(const char* alternative_names, const char* owner = "crewd") {
    // The server's side writes with write(2).
    std::signal(SIGPIPE, SIG_IGN);
    const std::shared_ptr<EVP_PKEY> key(EVP_EC_gen("P-256"), EVP_PKEY_free);
    X509* made = certificate_.get();
    X509_set_version(made, X509_VERSION_3);
    X509_gmtime_adj(X509_getm_notBefore(made), -3600);
    X509_gmtime_adj(X509_getm_notAfter(made), 3600);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "O", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>(owner), -1, -1, 0);
    X509_set_issuer_name(made, X509_get_subject_name(made));
    const std::shared_ptr<X509_EXTENSION> names(
        X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, alternative_names), X509_EXTENSION_free);
    X509_add_ext(made, names.get(), -1);
    X509_set_pubkey(made, key.get());
    X509_sign(made, key.get(), EVP_sha256());
    SSL_CTX_use_certificate(context_.get(), made);
    SSL_CTX_use_PrivateKey(context_.get(), key.get());
  }

  /// Under the name by which OpenSSL looks for it in a folder.
  [[nodiscard]] fs::path save_certificate(const fs::path& folder) const {
    const fs::path path = folder / fmt::format("{:08x}.0", X509_subject_name_hash(certificate_.get()));
    const std::shared_ptr<BIO> file(BIO_new_file(path.c_str(), "w"), BIO_free);
    PEM_write_bio_X509(file.get(), certificate_.get());
    return path;
  }

  Task<> serve(net::Stream& stream, bool as_proxy) const {
    if (as_proxy) {
      co_await read_head(stream);
      co_await say(stream, "HTTP/1.1 200 Connection established\r\n\r\n");
    }
    SSL* handle = SSL_new(context_.get());
    net::TlsSession session(handle);
    SSL_set_fd(handle, stream.descriptor());
    SSL_set_accept_state(handle);
    std::array<char, 4096> request{};
    for (auto attempt = session.read(request); !attempt.error; attempt = session.read(request)) {
      if (attempt.wait != net::Wait::none) {
        co_await stream.wait(attempt.wait);
        continue;
      }
      const char* asked = SSL_get_servername(handle, TLSEXT_NAMETYPE_host_name);
      const std::string body = asked != nullptr ? asked : "no name";
      session.write(fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size(), body));
    }
  }

 private:
  std::shared_ptr<X509> certificate_{X509_new(), X509_free};
  std::shared_ptr<SSL_CTX> context_{SSL_CTX_new(TLS_server_method()), SSL_CTX_free};
};

/// A trusted certificate that is a pipe, so that a handshake which reads it stands still until it is released.
class HeldCertificate {
 public:
  explicit HeldCertificate(fs::path file) : file_(std::move(file)), text_(read_file(file_, 4096).value()) {
    fs::remove(file_);
    REQUIRE(::mkfifo(file_.c_str(), 0600) == 0);
  }

  Task<> until_wanted() {
    return until([this] {
      if (!pipe_) pipe_ = Descriptor(::open(file_.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
      return static_cast<bool>(pipe_);
    });
  }

  void release() {
    CHECK(::write(pipe_.get(), text_.data(), text_.size()) == std::ssize(text_));
    pipe_ = Descriptor();
  }

 private:
  fs::path file_;
  std::string text_;
  Descriptor pipe_;
};

}  // namespace

TEST_CASE("a certificate must be trusted and must name the host") {
  struct Row {
    const char* name;
    const char* names;
    std::string host;
    std::string trust;
    std::string outcome;
  };
  const Row row =
      GENERATE(values<Row>({{"by name", "DNS:localhost", "localhost", "SSL_CERT_FILE", "localhost"},
                            {"by address", "IP:127.0.0.1", "127.0.0.1", "SSL_CERT_FILE", "no name"},
                            {"as for Node", "DNS:localhost", "localhost", "NODE_EXTRA_CA_CERTS", "localhost"},
                            {"from a folder", "DNS:localhost", "localhost", "SSL_CERT_DIR", "localhost"},
                            {"through a proxy", "DNS:origin.test", "origin.test", "SSL_CERT_FILE", "origin.test"},
                            {"another name", "DNS:other.test", "localhost", "SSL_CERT_FILE", "refused"},
                            {"another address", "DNS:localhost,IP:127.0.0.2", "127.0.0.1", "SSL_CERT_FILE", "refused"},
                            {"not trusted", "DNS:localhost", "localhost", "UNRELATED", "refused"}}));
  CAPTURE(row.name);
  const Scratch scratch;
  const TlsServer server(row.names);
  const fs::path file = server.save_certificate(scratch.path());
  on_loopback([&](Loopback& loop) -> Task<> {
    const std::string host =
        loop.play([&](net::Stream& stream) { return server.serve(stream, row.host == "origin.test"); });
    loop.variables = {{"HTTPS_PROXY", host}, {row.trust, row.trust == "SSL_CERT_DIR" ? scratch.path() : file}};
    const std::string url = "https://" + replace_all(host, "127.0.0.1", row.host);
    const auto response = co_await loop.get(url);
    if (row.outcome == "refused") {
      REQUIRE(failure_of(response) == net::Failure::unreachable);
      CHECK(response.error().message.contains("certificate"));
      co_return;
    }
    const auto again = co_await loop.get(url);
    CHECK(again.value().body == row.outcome);
    CHECK(loop.connections == 1);
  });
}

TEST_CASE("no added certificate hides the system's bundle, against which the host is checked too") {
  const std::string host = GENERATE("localhost", "other.test", "127.0.0.1");
  CAPTURE(host);
  const Scratch bundle;
  const Scratch added;
  const TlsServer server("DNS:localhost");
  const fs::path other = TlsServer("DNS:inside.test", "another").save_certificate(added.path());
  const auto context =
      net::TlsContext::make({.files = {{"SSL_CERT_FILE", other}},
                             .folders = added.path(),
                             .system_folders = {added.path()},
                             .system_bundles = {bundle.path() / "absent", server.save_certificate(bundle.path())}})
          .value();
  on_loopback([&](Loopback& loop) -> Task<> {
    auto [near, far] = net::socket_pair();
    net::Stream ours(loop.scope.executor(), std::move(near));
    net::Stream theirs(loop.scope.executor(), std::move(far));
    const Job serving = loop.scope.spawn("serving", server.serve(theirs, false));
    const Result<> secured = co_await ours.secure(context.start(ours.descriptor(), host).value(), context.advice());
    CHECK((host == "localhost" ? secured.has_value() : !secured && secured.error().message.contains("mismatch")));
    ours.close();
    co_await serving.join();
  });
}

TEST_CASE("the loop runs during a handshake, whose socket stays open until the worker has done with it") {
  const std::string meanwhile = GENERATE("nothing", "a timeout", "a cancellation");
  CAPTURE(meanwhile);
  const Scratch scratch;
  const TlsServer server("DNS:localhost");
  HeldCertificate certificate(server.save_certificate(scratch.path()));
  const auto context = net::TlsContext::make({.folders = scratch.path()}).value();
  on_loopback([&](Loopback& loop) -> Task<> {
    auto [near, far] = net::socket_pair();
    net::Stream ours(loop.scope.executor(), std::move(near));
    net::Stream theirs(loop.scope.executor(), std::move(far));
    std::optional<Result<>> secured;
    const Job serving = loop.scope.spawn("serving", server.serve(theirs, false));
    const Job securing = loop.scope.spawn(
        "securing", store_in(secured, ours.secure(context.start(ours.descriptor(), "localhost").value())));
    co_await certificate.until_wanted();

    if (meanwhile == "a cancellation") securing.cancel();
    if (meanwhile == "a timeout") {
      ours.limit({.idle = 0s});
      co_await until([&] { return ours.closed().failed(); });
    }
    co_await yield();
    CHECK(securing.running());
    CHECK(ours.descriptor() >= 0);

    certificate.release();
    co_await securing.join();
    CHECK(secured.has_value() == (meanwhile != "a cancellation"));
    CHECK((secured && *secured) == (meanwhile == "nothing"));
    CHECK((ours.descriptor() < 0) == (meanwhile == "a timeout"));
    ours.close();
    co_await serving.join();
  });
}

}  // namespace crewd::test
