// The authorities that a user adds to the system's, with SSL_CERT_FILE, SSL_CERT_DIR and NODE_EXTRA_CA_CERTS.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace crewd::net {

/// A line for each file or folder that one of these variables names and that cannot be used. It blocks.
[[nodiscard]] std::vector<std::string> certificate_problems(
    const std::function<std::string(const std::string&)>& variable);

}  // namespace crewd::net
