#include "trust.hpp"

#include <algorithm>
#include <memory>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/certificates.hpp"

namespace crewd::net {
namespace {

/// Empty when it can be read.
std::string why_unreadable(const std::string& path) {
  return ::access(path.c_str(), R_OK) == 0 ? "" : std::generic_category().message(errno);
}

}  // namespace

TrustSources TrustSources::from(const std::function<std::string(const std::string&)>& variable) {
  TrustSources sources{.folders = variable("SSL_CERT_DIR"),
                       .system_folders = {X509_get_default_cert_dir(), "/etc/ssl/certs"},
                       .system_bundles = {X509_get_default_cert_file(), "/etc/ssl/certs/ca-certificates.crt",
                                          "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"}};
  for (const char* name : {"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"}) {
    if (std::string path = variable(name); !path.empty()) sources.files.push_back({name, std::move(path)});
  }
  return sources;
}

Trust::Trust(SSL_CTX* context, const TrustSources& sources) : bundles_(sources.system_bundles) {
  for (const auto& [variable, path] : sources.files) {
    if (SSL_CTX_load_verify_file(context, path.c_str()) == 1) continue;
    const std::string cause = why_unreadable(path);
    problems_.push_back(fmt::format("{} is not used: {}: {}", variable, path,
                                    cause.empty() ? "it is not a file of PEM certificates" : cause));
  }
  for (const std::string_view listed : split(sources.folders, ':')) {
    const std::string folder(listed);
    if (folder.empty()) continue;
    SSL_CTX_load_verify_dir(context, folder.c_str());
    if (const std::string cause = why_unreadable(folder); !cause.empty())
      problems_.push_back(fmt::format("SSL_CERT_DIR is not used: {}: {}", folder, cause));
  }
  for (const std::string& folder : sources.system_folders) SSL_CTX_load_verify_dir(context, folder.c_str());
  ERR_clear_error();
  SSL_CTX_set_cert_verify_callback(
      context, [](X509_STORE_CTX* check, void* self) { return static_cast<Trust*>(self)->verify(check); }, this);
}

int Trust::verify(X509_STORE_CTX* check) {
  if (X509_verify_cert(check) == 1) return 1;
  X509_STORE* store = X509_STORE_CTX_get0_store(check);
  std::call_once(bundle_loaded_, [&] {
    const auto load = [&](const std::string& file) { return X509_STORE_load_file(store, file.c_str()) == 1; };
    std::ignore = std::ranges::any_of(bundles_, load);
    ERR_clear_error();
  });
  // A check cannot be run twice. Its parameters hold the host's name and the purpose.
  const std::unique_ptr<X509_STORE_CTX, void (*)(X509_STORE_CTX*)> again(X509_STORE_CTX_new(), X509_STORE_CTX_free);
  if (!again ||
      X509_STORE_CTX_init(again.get(), store, X509_STORE_CTX_get0_cert(check), X509_STORE_CTX_get0_untrusted(check)) !=
          1 ||
      X509_VERIFY_PARAM_set1(X509_STORE_CTX_get0_param(again.get()), X509_STORE_CTX_get0_param(check)) != 1) {
    return 0;
  }
  const int verdict = X509_verify_cert(again.get());
  X509_STORE_CTX_set_error(check, X509_STORE_CTX_get_error(again.get()));
  return static_cast<int>(verdict == 1);
}

std::vector<std::string> certificate_problems(const std::function<std::string(const std::string&)>& variable) {
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  if (!context) return {"TLS cannot start"};
  return Trust(context.get(), TrustSources::from(variable)).problems();
}

}  // namespace crewd::net
