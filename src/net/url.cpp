#include "crewd/net/url.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/grammar/lut_chars.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <boost/url/url.hpp>
#include <boost/url/url_view.hpp>
#include <fmt/format.h>

#include "crewd/base/text.hpp"

#include "address.hpp"
#include "location.hpp"

namespace crewd::net {
namespace {

namespace urls = boost::urls;

/// Encodes what people and browsers leave bare in a URL, though the RFC does not allow it.
std::string tidy_url(std::string_view url) {
  static constexpr urls::grammar::lut_chars kept = urls::unreserved_chars + "%:/?#@!$&'()*+,;=";
  const std::size_t scheme_end = url.starts_with('/') ? std::string_view::npos : url.find("://");
  const std::size_t host_start = scheme_end == std::string_view::npos ? 0 : scheme_end + 3;
  const std::string_view origin = url.substr(0, url.find_first_of("/?#", host_start));
  std::string tidied(origin);
  for (const char c : url.substr(origin.size())) tidied += kept(c) ? std::string(1, c) : url_encode({&c, 1});
  return tidied;
}

bool runs_on_from_host(const urls::url_view& url) {
  return !url.encoded_path().empty() && url.encoded_path().front() != '/';
}

/// Boost 1.81 ends the host of "http://10.0.0.1.example.com" after the address. A letter in front prevents that.
/// True when one was put there, which the caller must take off what it parses.
bool shield_host(std::string& text) {
  const auto parsed = urls::parse_uri_reference(text);
  if (!parsed || parsed->host_type() != urls::host_type::ipv4 || !runs_on_from_host(*parsed)) return false;
  text.insert(static_cast<std::size_t>(parsed->encoded_host().data() - text.data()), "x");
  return true;
}

std::uint16_t default_port(const Location& location) { return location.secure() ? 443 : 80; }

std::string bracketed(std::string_view host) {
  return host.contains(':') ? fmt::format("[{}]", host) : std::string(host);
}

}  // namespace

std::string url_encode(std::string_view text) { return urls::encode(text, urls::unreserved_chars); }

std::string url_decode(std::string_view text) {
  const auto encoded = urls::make_pct_string_view(text);
  return encoded ? encoded->decode() : std::string(text);
}

std::string resolve_url(std::string_view base, std::string_view link) {
  std::string base_text = tidy_url(trim(base));
  // Marked as a path, so that tidying does not take its first segment for a host.
  const std::string_view written = trim(link);
  const bool bare_path = !written.empty() && written.find_first_of(":/?#") != 0 &&
                         !written.substr(0, written.find_first_of("/?#")).contains(':');
  std::string link_text = bare_path ? tidy_url("/" + std::string(written)).substr(1) : tidy_url(written);
  const bool base_shielded = shield_host(base_text);
  const bool link_shielded = shield_host(link_text);
  const auto from = urls::parse_uri(base_text);
  const auto to = urls::parse_uri_reference(link_text);
  urls::url resolved;
  if (!from || !to || !urls::resolve(*from, *to, resolved)) return "";
  std::string url(resolved.buffer());
  if (to->has_scheme() || to->has_authority() ? link_shielded : base_shielded)
    url.erase(static_cast<std::size_t>(resolved.encoded_host().data() - resolved.buffer().data()), 1);
  return url;
}

std::string form_encode(const Fields& fields) {
  std::string form;
  for (const auto& [name, value] : fields) {
    if (!form.empty()) form += '&';
    form.append(url_encode(name)).append("=").append(url_encode(value));
  }
  return form;
}

std::string host_of(std::string_view url) { return parse_location(url).value_or(Location{}).host; }

std::string host_and_port(std::string_view host, std::uint16_t port) {
  return fmt::format("{}:{}", bracketed(host), port);
}

std::string Location::authority() const {
  return port == default_port(*this) ? bracketed(host) : host_and_port(host, port);
}

std::optional<Location> parse_location(std::string_view url) {
  std::string text = tidy_url(trim(url));
  const bool shielded = shield_host(text);
  const auto parsed = urls::parse_uri(text);
  if (!parsed || runs_on_from_host(*parsed)) return std::nullopt;

  Location location{.scheme = lower(parsed->scheme()),
                    .host = lower(parsed->encoded_host_address()).substr(shielded ? 1 : 0)};
  if (location.host.empty() || location.host.contains('%')) return std::nullopt;
  const auto port = parsed->port().empty() ? default_port(location) : to_integer(parsed->port()).value_or(0);
  if (port < 1 || port > UINT16_MAX) return std::nullopt;
  location.port = static_cast<std::uint16_t>(port);
  location.target = std::string_view(parsed->encoded_target());
  if (!location.target.starts_with('/')) location.target.insert(0, "/");
  if (parsed->has_userinfo()) location.credentials = parsed->user() + ":" + parsed->password();
  return location;
}

std::optional<Target> parse_target(std::string_view text) {
  const std::string tidied = tidy_url(text);
  const auto parsed = urls::parse_origin_form(tidied);
  if (!parsed) return std::nullopt;

  urls::encoding_opts form;
  form.space_as_plus = true;
  Target target{.path = parsed->path()};
  for (const auto& field : parsed->encoded_params()) {
    if (!field.key.empty()) target.query.emplace_back(field.key.decode(form), field.value.decode(form));
  }
  return target;
}

std::string origin_of(std::string_view url) {
  const auto location = parse_location(url);
  return location ? location->scheme + "://" + location->authority() : "";
}

bool is_fixed_host(std::string_view host) { return is_localhost(host) || to_endpoint(host); }

}  // namespace crewd::net
