#include "hints.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

constexpr int curl_could_not_connect = 7;
constexpr std::string_view signs_of_no_server = "failed to connect|couldn't connect|connection refused|econnrefused";
/// The proxy resolves names, so only a program that goes past it meets these.
constexpr std::string_view signs_of_no_network =
    "could not resolve|couldn't resolve|could not translate host|name resolution|network is unreachable|enotfound|"
    "eai_again|enetunreach|getaddrinfo|dial tcp|name or service not known|dns error|unable to resolve|unknownhost";
constexpr std::string_view signs_of_no_login = "could not read username|gh auth login|permission denied (publickey";
constexpr std::string_view signs_of_no_folder =
    "read-only file system|erofs|no such file or directory|permission denied|operation not permitted|"
    "does not appear to be a git repository|not a git repository";

bool shows_any(std::string_view output, std::string_view signs) {
  return std::ranges::any_of(split(signs, '|'), [&](std::string_view sign) { return output.contains(sign); });
}

/// "localhost:3000", from the first such address in the text.
std::string local_server_in(std::string_view text) {
  for (const std::string_view mark : {"localhost:", "127.0.0.1:", "localhost port ", "127.0.0.1 port "}) {
    const std::size_t at = text.find(mark);
    const std::string_view rest = at == std::string_view::npos ? "" : text.substr(at + mark.size(), 5);
    if (const auto port = to_integer(rest.substr(0, rest.find_first_not_of("0123456789"))); port > 0 && port < 65536)
      return fmt::format("{}:{}", mark.substr(0, 9), *port);
  }
  return {};
}

std::string how_to_ask(const std::vector<std::string>& hosts, bool may_ask) {
  if (!may_ask) return "only an owner can add that, to `hosts` in crewd.json";
  return fmt::format("repeat the call with `hosts: [\"{}\"]` and a `reason`, to ask an owner",
                     fmt::join(hosts, "\", \""));
}

std::string lack_in(std::string_view last, const CommandEnding& ending) {
  if (shows_any(last, signs_of_no_login) || last.contains("ssh: "))
    return "There are no SSH keys here, and you have no token for that host. An owner can bind one with `secrets` in "
           "crewd.json, and git then uses HTTPS. For the user's own login, repeat the call with `elevated: true`.";
  if (!ending.may_ask) return {};
  if (!ending.apart && shows_any(last, signs_of_no_network))
    return "The only way out is the proxy in HTTPS_PROXY, which this program did not use. If it cannot, repeat the "
           "call with `network: true` and a `reason`, to ask an owner.";
  if (!shows_any(last, signs_of_no_folder)) return {};
  return "The sandbox holds only your folders. If this needs another, or to write in one that is read-only, repeat the "
         "call with `folder` and a `reason`; if "
         "it needs the host or the user's credentials, with `elevated: true`. Either asks an owner.";
}

}  // namespace

Hints hints_for(const ProxyNews& news, const CommandEnding& ending) {
  Hints hints{{news.faults.begin(), news.faults.end()}, {news.refused.begin(), news.refused.end()}};
  if (!hints.hosts.empty())
    hints.notes.push_back(fmt::format("The proxy refused {}. If the work needs it, {}.", join(hints.hosts, ", "),
                                      how_to_ask(hints.hosts, ending.may_ask)));
  if (hints.hosts.empty() && !ending.unbound_keys.empty() && !news.reached.empty()) {
    hints.hosts.assign(news.reached.begin(), news.reached.end());
    hints.notes.push_back(
        fmt::format("{} holds a stand-in until an owner says which host it is for. If it is for {}, {}.",
                    join(ending.unbound_keys, ", "), join(hints.hosts, ", "), how_to_ask(hints.hosts, ending.may_ask)));
  }
  if (!hints.notes.empty()) return hints;

  const std::string last = lower(tail(ending.output, 4000));
  const bool unanswered = ending.code == curl_could_not_connect || shows_any(last, signs_of_no_server);
  if (const std::string server = unanswered ? local_server_in(last + "\n" + std::string(ending.command)) : "";
      !server.empty()) {
    const std::string here = ending.apart      ? "With the whole network, localhost is the owner's machine. Your own "
                                                 "servers answer commands that have no `network`"
                             : ending.occupied ? "If your server is still starting, wait and try again"
                                               : "Start your server first, with `background: true`. A "
                                                 "colleague's is in another sandbox, out of reach";
    hints.notes.push_back(fmt::format("Nothing answered at {}. {}.", server, here));
    if (!ending.apart)
      hints.notes.back() += fmt::format(" For a server of the owner's, {}.", how_to_ask({server}, ending.may_ask));
    if (!ending.apart && !ending.occupied) hints.hosts = {server};
  } else if (std::string lack = ending.code != 0 ? lack_in(last, ending) : ""; !lack.empty()) {
    hints.notes.push_back(std::move(lack));
  }
  return hints;
}

}  // namespace crewd::workbench
