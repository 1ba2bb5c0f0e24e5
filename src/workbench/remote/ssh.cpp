// SSH. It confines nothing: commands can do all that the account can.
#include "crewd/base/text.hpp"

#include "route.hpp"

namespace crewd::workbench {

Result<std::vector<std::string>> route_to(const config::SshHost& host, const RouteRequest& request,
                                          const fs::path& key_folder) {
  // Whatever the user's own ssh_config says, nothing of this machine's is forwarded, and nothing is asked.
  std::vector<std::string> options{"BatchMode=yes", "ConnectTimeout=20",       "ForwardAgent=no",
                                   "ForwardX11=no", "ClearAllForwardings=yes", "RemoteCommand=none",
                                   "RequestTTY=no", "ControlPath=none",        "LogLevel=ERROR"};
  options.insert(options.end(), host.options.begin(), host.options.end());
  for (const auto& [option, content] : host.contents) {
    const fs::path file = key_folder / fingerprint(host.destination + option + content);
    if (std::error_code absent; !fs::exists(file, absent)) {
      CREWD_TRY(write_file(file, content + "\n"));
    }
    options.push_back(fmt::format("{}=\"{}\"", option, file.string()));
  }
  std::vector<std::string> command{request.client};
  for (std::string& option : options) command.insert(command.end(), {"-o", std::move(option)});
  command.insert(command.end(), {"--", host.destination, "exec /bin/sh"});
  return command;
}

}  // namespace crewd::workbench
