// Making this crewd the user's service. Use from the event loop only.
#pragma once

#include "crewd/setup/service_manager.hpp"
#include "crewd/terminal/call.hpp"

namespace crewd::setup {

/// The part of the shell's environment that the service keeps: where things are, and never a secret.
[[nodiscard]] config::Environment service_environment(const config::Environment& shell);

/// Writes the service's file, and says what will not work there as it does in this shell: keys, the sandbox, logging
/// out. A config that the service could not use is refused first. Neither enables nor starts the service.
Task<terminal::Outcome> install_gateway(const terminal::Call& call, ServiceManager& manager);

}  // namespace crewd::setup
