// `hosts` and `secrets`: where an agent's commands may go, and what they may take there.
#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/config/autonomy.hpp"

#include "../sections.hpp"
#include "../variables.hpp"

namespace crewd::config {
namespace {

constexpr std::array roles_that_build{"builder", "cto"};

std::vector<std::string> read_host_entries(const Setting& list) {
  std::vector<std::string> entries;
  for (const Setting& item : list.items()) {
    if (auto entry = host_entry(item.text().value_or(""))) {
      entries.push_back(std::move(*entry));
    } else {
      item.warn(R"(must be a host such as "api.example.com", "*.example.org" or "localhost:5432"; it is ignored.)");
    }
  }
  return entries;
}

/// Hosts are added to the inherited ones. A secret's hosts replace those that it had.
void read_hosts_and_secrets(const Setting& section, const Environment& environment, Autonomy& autonomy) {
  if (const Setting hosts = section["hosts"]; !hosts.doubtful())
    std::ranges::move(read_host_entries(hosts), std::back_inserter(autonomy.hosts));
  for (const Setting& secret : section["secrets"].members()) {
    if (secret.node().is_comment()) continue;
    if (!is_variable_name(secret.key())) {
      secret.warn("must be the name of a variable, such as ACME_KEY; it is ignored.");
      continue;
    }
    std::vector<std::string>& hosts = autonomy.secrets[std::string(secret.key())] =
        secret.doubtful() ? std::vector<std::string>{} : read_host_entries(secret);
    if (std::erase(hosts, "*") > 0) secret.warn("cannot be bound to every host; name its own.");
    if (!hosts.empty() && variable(environment, secret.key()).empty())
      secret.warn("has no value: set that variable for the gateway, in ~/.openclaw/.env.");
  }
}

}  // namespace

std::optional<std::string> host_entry(std::string_view written) {
  std::string entry = lower(trim(written));
  if (entry.starts_with("https://") || entry.starts_with("http://")) entry.erase(0, entry.find("//") + 2);
  if (entry.ends_with('/')) entry.pop_back();
  const bool bracketed = entry.starts_with('[');
  const std::size_t colon = entry.find(':', bracketed ? entry.find(']') : 0);
  const auto port = colon == std::string::npos ? 443 : to_integer(entry.substr(colon + 1)).value_or(0);
  std::string host = entry.substr(0, colon);
  if (host.ends_with('.')) host.pop_back();
  const std::string_view name = std::string_view(host).substr(host.starts_with("*.") ? 2 : 0);
  const char* allowed = bracketed ? "[]:.0123456789abcdef" : "abcdefghijklmnopqrstuvwxyz0123456789.-_";
  if (port < 1 || port > 65535 || name.empty() ||
      (entry != "*" && name.find_first_not_of(allowed) != std::string_view::npos))
    return std::nullopt;
  return colon == std::string::npos ? host : fmt::format("{}:{}", host, port);
}

void read_hosts(const Sources& sources, Snapshot& snapshot) {
  auto autonomies = std::make_shared<Autonomies>(*snapshot.autonomies);
  for (const Agent& agent : snapshot.agents) {
    Autonomy& autonomy = autonomies->by_agent[agent.id];
    Rule<bool> standard{true};
    for (const Setting& section : ladder_sections(sources, agent)) {
      section.guard("standardRules").restrict(standard, false);
      read_hosts_and_secrets(section, snapshot.environment, autonomy);
    }
    autonomy.reaches_registries = standard.value;
    const bool builds =
        std::ranges::count(roles_that_build, agent.role) > 0 || (agent.role.empty() && snapshot.agents.size() == 1);
    // Whoever asked OpenClaw to check each command has not agreed to this.
    if (!builds || !standard.value || autonomy.exec < ExecMode::sandbox) continue;
    for (const char* name : {"GH_TOKEN", "GITHUB_TOKEN"})
      autonomy.secrets.insert({name, {"github.com", "api.github.com", "uploads.github.com"}});
  }
  snapshot.autonomies = std::move(autonomies);
}

}  // namespace crewd::config
