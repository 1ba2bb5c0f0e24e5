// Docker and Podman. Nothing of the gateway's is mounted, so the engine may be on any machine.
#include <algorithm>

#include "route.hpp"

namespace crewd::workbench {

Result<std::vector<std::string>> route_to(const config::ContainerEngine& engine, RouteRequest request) {
  std::vector<std::string> command{request.client};
  if (!engine.host.empty()) command.push_back((engine.is_podman ? "--url=" : "--host=") + engine.host);
  // An engine would keep all that passes through the pipe in its log.
  command.insert(command.end(), {"run", "--rm", "--interactive", "--log-driver=none", "--workdir=/",
                                 "--security-opt=no-new-privileges", "--name=" + engine.prefix + request.name,
                                 "--user=" + (engine.user.empty() ? "0:0" : engine.user), "--entrypoint=/bin/sh"});
  // The address of the gateway's own proxy may hold a password.
  if (engine.is_podman) command.emplace_back("--http-proxy=false");
  if (!request.network || engine.network != "none") command.push_back("--network=" + engine.network);
  command.insert(command.end(), engine.options.begin(), engine.options.end());

  constexpr std::string_view open_to_all = ":exec,mode=1777";
  for (const std::string& entry : engine.tmpfs) {
    std::erase(request.folders, entry.substr(0, entry.find(':')));
    command.push_back(fmt::format("--tmpfs={}{}", entry, entry.contains(':') ? "" : open_to_all));
  }
  for (const std::string& folder : request.folders) {
    if (folder.find_first_of(":,") != std::string::npos)
      return fail("a container cannot have the folder {}, with a colon or a comma in its name", folder);
    // Docker lets nobody but root write in a new volume.
    command.push_back(engine.user.empty() ? "--volume=" + folder : fmt::format("--tmpfs={}{}", folder, open_to_all));
  }
  command.insert(command.end(), {"--", engine.image});
  return command;
}

}  // namespace crewd::workbench
