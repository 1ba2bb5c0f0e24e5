// Whom TLS trusts: the system's authorities, and those that the user adds. No addition hides the system's.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include <openssl/types.h>

namespace crewd::net {

struct TrustSources {
  struct File {
    std::string variable;
    std::string path;
  };

  std::vector<File> files;
  std::string folders;  ///< As SSL_CERT_DIR lists them.
  std::vector<std::string> system_folders;
  std::vector<std::string> system_bundles;  ///< The first that can be read is used.

  static TrustSources from(const std::function<std::string(const std::string&)>& variable);
};

/// From a folder, OpenSSL reads only the certificate that it needs. Parsing the system's bundle takes tens of
/// milliseconds and a megabyte, so that is put off until a certificate is about to be refused.
class Trust {
 public:
  /// It must outlive the context's handshakes.
  Trust(SSL_CTX* context, const TrustSources& sources);
  Trust(const Trust&) = delete;
  Trust& operator=(const Trust&) = delete;

  /// A line for each addition that cannot be used.
  [[nodiscard]] const std::vector<std::string>& problems() const { return problems_; }

 private:
  int verify(X509_STORE_CTX* check);

  std::vector<std::string> bundles_;
  std::once_flag bundle_loaded_;
  std::vector<std::string> problems_;
};

}  // namespace crewd::net
