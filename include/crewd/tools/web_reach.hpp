// What may leave for the web, and how what comes back is marked. Pure functions.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/result.hpp"
#include "crewd/config/web_tools.hpp"

namespace crewd::tools {

/// Refuses anything but http and https, a blocked host, and a URL that holds a password or a known secret.
Result<> check_web_url(const config::Reach& reach, std::string_view url);

/// As written, or percent-encoded.
[[nodiscard]] bool holds_known_secret(std::string_view text);

/// Between marks that the text cannot forge.
[[nodiscard]] std::string mark_untrusted(std::string_view text);

}  // namespace crewd::tools
