// The other machines on which agents have their workbenches.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/config/autonomy.hpp"
#include "crewd/setup/doctor.hpp"
#include "crewd/workbench/backend_trial.hpp"

namespace crewd::setup {
namespace {

Findings about_network(const config::Backend& backend, std::string_view agents) {
  const auto* engine = std::get_if<config::ContainerEngine>(&backend.place);
  if (engine && engine->network == "none") return {};
  if (std::holds_alternative<config::Cluster>(backend.place)) {
    return {{Finding::Level::note,
             fmt::format("The pods of {} have no network only if the cluster enforces network policies.", agents),
             "Check that its network plugin does."}};
  }
  return {{Finding::Level::warning,
           fmt::format("{} leaves the network open: commands of {} can go past the proxy and its list of hosts.",
                       backend.name, agents),
           engine ? R"(Set sandbox.docker.network to "none".)"
                  : "Give them an account and a firewall of their own, or use Docker or Podman on that machine."}};
}

}  // namespace

Task<Findings> check_backends(const config::Snapshot& config) {
  using Users = std::pair<const config::Backend*, std::vector<std::string>>;
  std::vector<Users> backends;
  for (const auto& [agent, autonomy] : config.autonomies->by_agent) {
    if (!autonomy.backend || autonomy.exec == config::ExecMode::deny) continue;
    auto same = std::ranges::find_if(backends, [&](const Users& one) { return *one.first == *autonomy.backend; });
    if (same == backends.end()) same = backends.insert(same, {autonomy.backend.get(), {}});
    same->second.push_back(agent);
  }
  Findings findings;
  for (const auto& [backend, users] : backends) {
    const std::string agents = excerpt(join(users, ", "), 200);
    if (const Result<> tried = co_await workbench::try_backend(*backend, config)) {
      findings.push_back({.message = fmt::format("{} starts a workbench for {}.", backend->name, agents)});
    } else {
      findings.push_back(
          {Finding::Level::error,
           fmt::format("{} starts no workbench for {}: {}", backend->name, agents, tried.error().message),
           fmt::format("Check the `sandbox` settings, and that you can use {} there.", backend->client)});
    }
    std::ranges::move(about_network(*backend, agents), std::back_inserter(findings));
  }
  co_return findings;
}

}  // namespace crewd::setup
