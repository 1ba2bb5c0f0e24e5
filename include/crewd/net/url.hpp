// Putting text into URLs and forms, and reading their parts. Pure functions.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace crewd::net {

using Fields = std::vector<std::pair<std::string, std::string>>;

/// Percent-encodes everything but unreserved characters.
[[nodiscard]] std::string url_encode(std::string_view text);
/// Undoes percent-encoding. Text that is not validly encoded comes back as it is.
[[nodiscard]] std::string url_decode(std::string_view text);
/// Where a link on the page at `base` leads; empty when either cannot be read.
[[nodiscard]] std::string resolve_url(std::string_view base, std::string_view link);
/// "a=1&b=2", for a query or a form body.
[[nodiscard]] std::string form_encode(const Fields& fields);
/// The host of an absolute URL, in lower case; empty when it is not one.
[[nodiscard]] std::string host_of(std::string_view url);

/// "https://example.com:8443", as a browser writes it; empty when `url` is not an absolute URL.
[[nodiscard]] std::string origin_of(std::string_view url);

/// Whether no DNS server has a say in where the host leads: it is a numeric address, or localhost.
[[nodiscard]] bool is_fixed_host(std::string_view host);

}  // namespace crewd::net
