#include "access.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/web_tools.hpp"
#include "crewd/net/base64.hpp"
#include "crewd/net/loopback.hpp"
#include "crewd/net/url.hpp"

namespace crewd::workbench {
namespace {

enum class Match { none, pattern, exact };

Match match_of(std::span<const std::string> entries, const net::Destination& to) {
  std::vector<std::string> names{to.name(), fmt::format("{}:{}", to.host, to.port)};
  if (to.host == "localhost" || to.host == "127.0.0.1")
    names.push_back(net::Destination{to.host == "localhost" ? "127.0.0.1" : "localhost", to.port}.name());
  Match best = Match::none;
  for (const std::string_view entry : entries) {
    for (const std::string& name : names) {
      if (name == entry) return Match::exact;
      if (entry.starts_with('*') && name.ends_with(entry.substr(1))) best = Match::pattern;
    }
  }
  return best;
}

/// Whether the text ends in `"api_key": "` or `&token=`. Any other field may be one that the host shows to others.
bool ends_in_key_field(std::string_view before) {
  const std::size_t name_end = before.find_last_not_of("\"' :=") + 1;
  if (before.substr(name_end).find_first_of(":=") == std::string_view::npos) return false;
  const std::string name = lower(tail(before.substr(0, name_end), 64));
  const std::string_view field =
      std::string_view(name).substr(name.find_last_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") + 1);
  return std::ranges::any_of(split("key token secret password", ' '),
                             [&](std::string_view word) { return field.ends_with(word); });
}

std::string with_key_fields(std::string_view body, std::string_view stand_in, std::string_view value) {
  std::string made;
  for (std::size_t at = 0; (at = body.find(stand_in)) != std::string_view::npos;
       body.remove_prefix(at + stand_in.size()))
    made.append(body.substr(0, at)).append(ends_in_key_field(body.substr(0, at)) ? value : stand_in);
  return made.append(body);
}

void put_in_header(net::Header& header, const Secret& secret, std::vector<std::string>& hidden) {
  constexpr std::string_view basic = "basic ";
  const std::string login =
      lower(header.value).starts_with(basic) ? net::from_base64(header.value.substr(basic.size())) : "";
  if (login.contains(secret.stand_in())) {
    hidden.push_back(net::to_base64(replace_all(login, secret.stand_in(), secret.value)));
    header.value = "Basic " + hidden.back();
  } else {
    header.value = replace_all(header.value, secret.stand_in(), secret.value);
  }
}

/// The ways in which a response would spell it: as it is, in a URL, and in JSON.
std::set<std::string> spellings_of(const std::string& value) {
  const std::string in_url = net::url_encode(value);
  const std::string quoted = to_text(Json(value));
  const std::string in_json = quoted.substr(1, quoted.size() - 2);
  return {value,
          in_url,
          replace_all(in_url, "%3A", ":"),
          replace_all(in_url, "%2F", "/"),
          in_json,
          replace_all(in_json, "/", "\\/")};
}

}  // namespace

bool NetworkAccess::is_gateway(const net::Destination& to) const {
  return to.port == gateway_port && (net::is_loopback(to.host) || net::is_own_address(to.host));
}

std::optional<net::Admission> NetworkAccess::admit(const net::Destination& to) const {
  Match match = any_host ? Match::exact : match_of(hosts, to);
  for (const Secret& secret : secrets) match = std::max(match, match_of(secret.hosts, to));
  if (match == Match::none || is_gateway(to)) return std::nullopt;
  const bool exact = match == Match::exact;
  const auto allow = [to, exact, at_gateway_port = to.port == gateway_port](std::string_view address) {
    if (at_gateway_port && net::is_own_address(address)) return false;
    // A cloud's metadata service lives there, and no name that someone else controls may lead to it.
    if (address.starts_with("169.254.")) return exact && address == to.host;
    return exact || config::may_reach({}, to.host, address);
  };
  return net::Admission{.allow_address = allow, .trusted_name = exact, .end_tls = !secrets_for(to).empty()};
}

std::vector<const Secret*> NetworkAccess::secrets_for(const net::Destination& to) const {
  std::vector<const Secret*> bound;
  for (const Secret& secret : secrets) {
    if (match_of(secret.hosts, to) != Match::none) bound.push_back(&secret);
  }
  return bound;
}

std::vector<net::Destination> NetworkAccess::local_servers() const {
  std::vector<net::Destination> servers;
  const auto add = [&](std::span<const std::string> entries) {
    for (const std::string& entry : entries) {
      const auto to = entry.contains(':') ? destination_of_entry(entry) : std::nullopt;
      if (to && net::is_loopback(to->host) && !is_gateway(*to)) servers.push_back(*to);
    }
  };
  for (const Secret& secret : secrets) add(secret.hosts);
  add(hosts);
  return servers;
}

std::optional<net::Destination> destination_of_entry(std::string_view entry) {
  return net::destination_of(fmt::format("https://{}", entry));
}

void put_in_secrets(net::RelayedRequest& request, std::span<const Secret* const> secrets) {
  constexpr std::size_t shortest_hidden = 8;
  // In the clear, a secret goes only to this machine, or to a port that its entry names.
  if (secrets.empty() ||
      (!request.secure && request.to.name() == request.to.host && !net::is_loopback(request.to.host)))
    return;
  const std::string type = lower(net::header(request.headers, "Content-Type"));
  const bool has_fields = request.whole && (type.contains("json") || type.contains("urlencoded"));
  for (const Secret* secret : secrets) {
    for (net::Header& header : request.headers) {
      if (!secret->is_github_token() || equal_ignoring_case(header.name, "Authorization"))
        put_in_header(header, *secret, request.hidden);
    }
    const std::string encoded = replace_all(net::url_encode(secret->value), "%3A", ":");
    if (secret->value.size() >= shortest_hidden)
      std::ranges::copy(spellings_of(secret->value), std::back_inserter(request.hidden));
    if (secret->is_github_token()) continue;
    request.target = replace_all(request.target, secret->stand_in(), encoded);
    // curl calls JSON a form unless it is told otherwise.
    if (has_fields)
      request.body = with_key_fields(request.body, secret->stand_in(),
                                     trim(request.body).starts_with('{') ? secret->value : encoded);
  }
  // A compressed response could not be searched.
  std::erase_if(request.headers, [](const net::Header& one) {
    const std::string name = lower(one.name);
    return name == "accept-encoding" || name == "te" || name == "sec-websocket-extensions";
  });
  request.headers.push_back({"Accept-Encoding", "identity"});
}

}  // namespace crewd::workbench
