// The variables and the settings files that commands find.
#pragma once

#include <map>
#include <string>

#include "crewd/config/snapshot.hpp"
#include "crewd/permissions/scratch.hpp"
#include "crewd/workbench/sandbox.hpp"

#include "proxy/access.hpp"
#include "proxy/registries.hpp"

namespace crewd::workbench {

/// A short list of the gateway's ordinary variables.
[[nodiscard]] Environment host_environment(const config::Snapshot& config);
/// The same, and those that tell docker, podman and kubectl where to go.
[[nodiscard]] Environment client_environment(const config::Snapshot& config);
/// A back end's program is found among the system's folders alone, where no agent can put one.
[[nodiscard]] Environment system_path(const config::Snapshot& config);
/// Leaves out what holds only on this machine.
void drop_local_variables(Environment& environment);
[[nodiscard]] Environment sandbox_environment(const config::Snapshot& config, const permissions::AgentScratch& scratch,
                                              const SandboxLayout& layout, bool own_certificates);

/// By their names in AgentScratch::settings(). `identity` is what `git config --get-regexp '^user\.'` printed.
using SettingsFiles = std::map<std::string, std::string>;
[[nodiscard]] SettingsFiles settings_files(std::string_view identity, const NetworkAccess& access,
                                           const Registries& registries, const net::Relay::Certificates& certificates);
/// Makes the agent's folders too. Blocks.
Result<> write_settings(const permissions::AgentScratch& scratch, const SettingsFiles& files);

}  // namespace crewd::workbench
