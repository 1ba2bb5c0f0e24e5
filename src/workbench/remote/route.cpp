#include "route.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

#include "../environment.hpp"

namespace crewd::workbench {
namespace {

std::vector<std::string> outermost(std::vector<std::string> folders) {
  std::ranges::sort(folders);
  std::vector<std::string> kept;
  for (std::string& folder : folders) {
    const auto holds_it = [&](const std::string& outer) { return permissions::is_within(folder, outer); };
    if (folder != "/" && std::ranges::none_of(kept, holds_it)) kept.push_back(std::move(folder));
  }
  return kept;
}

}  // namespace

Result<Launch> route_to(const config::Backend& backend, const config::Snapshot& config,
                        std::vector<std::string> folders, bool network) {
  if (!backend.trouble.empty()) return fail("{}", backend.trouble);
  folders.insert(folders.end(), {worker_folder, "/tmp", "/var/tmp", config.paths.home});
  const RouteRequest request{find_program(backend.client, system_path(config)), random_id(12),
                             outermost(std::move(folders)), network};
  if (request.client.empty())
    return fail("{} is not among this machine's programs. Install it, or give its path as `command`", backend.client);
  const auto command = [&]<class Place>(const Place& place) {
    if constexpr (std::is_same_v<Place, config::SshHost>) {
      return route_to(place, request, config.paths.own() / "ssh");
    } else {
      return route_to(place, request);
    }
  };
  CREWD_TRY(auto words, std::visit(command, backend.place));
  return Launch{.command = std::move(words), .environment = client_environment(config), .directory = "/"};
}

}  // namespace crewd::workbench
