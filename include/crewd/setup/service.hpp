// Looking a service up, and making this crewd the user's. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/config/load.hpp"
#include "crewd/setup/service_manager.hpp"
#include "crewd/terminal/call.hpp"
#include "crewd/terminal/finding.hpp"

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

/// What OpenClaw's service has that crewd's needs.
struct Inheritance {
  terminal::Call call;             ///< As if it had been made with those variables.
  config::Environment to_store;    ///< Those that the state folder's .env lacks, or has otherwise.
  terminal::Findings left_behind;  ///< About variables that cannot be read.
};

[[nodiscard]] Result<Inheritance> inherit_from(const ServiceManager& openclaw, const terminal::Call& call);

/// The config as the service will have it, once `to_store` is in the .env file. Says which of this shell's keys it
/// will lack.
[[nodiscard]] Result<config::Loaded, terminal::Exit> load_for_service(const terminal::Call& call,
                                                                      const config::Environment& to_store = {});

/// Writes the service's file, and says what will not work there as it does in this shell: the sandbox, logging out.
/// Neither enables nor starts the service.
Task<terminal::Outcome> install_gateway(const terminal::Call& call, ServiceManager& manager);

}  // namespace crewd::setup
