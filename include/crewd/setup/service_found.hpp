// A service's manager, with how the service stands now. Use from the event loop only.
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

}  // namespace crewd::setup
