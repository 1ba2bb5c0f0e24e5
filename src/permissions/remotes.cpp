#include "crewd/permissions/remotes.hpp"

#include <set>

#include "crewd/base/text.hpp"
#include "crewd/net/relay.hpp"

namespace crewd::permissions {
namespace {

constexpr std::size_t largest_git_config = std::size_t{256} << 10;
constexpr std::size_t most_folders_looked_in = 200;
constexpr std::size_t most_remote_hosts = 8;

/// A remote that is written for SSH is reached over HTTPS.
std::optional<net::Destination> destination_of_remote(std::string_view url) {
  if (url.starts_with("ssh://")) url.remove_prefix(6);
  if (url.contains("://")) return net::destination_of(url);
  const std::size_t at = url.find('@');
  if (at == std::string_view::npos || url.find('/') < at) return std::nullopt;
  return net::destination_of(fmt::format("https://{}", url.substr(at + 1, url.find_first_of(":/", at) - at - 1)));
}

void add_remote_hosts(const fs::path& folder, std::set<std::string>& hosts) {
  const std::string text = read_beneath(folder, ".git/config", largest_git_config).value_or("");
  for (const std::string_view line : lines(text)) {
    const std::size_t equals = line.find('=');
    const std::string key = lower(trim(line.substr(0, equals)));
    if (equals == std::string_view::npos || (key != "url" && key != "pushurl")) continue;
    const auto to = destination_of_remote(trim(line.substr(equals + 1)));
    if (to && hosts.size() < most_remote_hosts) hosts.insert(to->name());
  }
}

}  // namespace

std::vector<std::string> remote_hosts(const fs::path& folder) {
  std::set<std::string> hosts;
  add_remote_hosts(folder, hosts);
  std::error_code error;
  std::size_t count = 0;
  for (fs::directory_iterator entry(folder, error), end; entry != end && ++count <= most_folders_looked_in;
       entry.increment(error))
    add_remote_hosts(entry->path(), hosts);
  return {hosts.begin(), hosts.end()};
}

}  // namespace crewd::permissions
