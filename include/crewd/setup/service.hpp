// Looking a service up, and making this crewd the user's. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/setup/service_manager.hpp"
#include "crewd/terminal/call.hpp"

namespace crewd::setup {

struct FoundService {
  std::unique_ptr<ServiceManager> manager;
  ServiceStatus status;
};

Task<Result<FoundService>> look_up_service(const terminal::Call& call, ServiceName name);

/// crewd's service. Fails while another crewd runs on this state: the service would fail on the lock, and be started
/// again for ever.
Task<Result<FoundService>> look_up_sole_gateway(const terminal::Call& call);

/// The part of the shell's environment that the service keeps: where things are, and never a secret.
[[nodiscard]] config::Environment service_environment(const config::Environment& shell);

/// Writes the service's file, and says what will not work there as it does in this shell: keys, the sandbox, logging
/// out. A config that the service could not use is refused first. Neither enables nor starts the service.
Task<terminal::Outcome> install_gateway(const terminal::Call& call, ServiceManager& manager);

}  // namespace crewd::setup
