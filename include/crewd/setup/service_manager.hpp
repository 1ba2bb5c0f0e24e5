// One of the user's services, under systemd or launchd. Use from the event loop only.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "crewd/base/files.hpp"
#include "crewd/base/result.hpp"
#include "crewd/base/task.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::setup {

struct ServiceName {
  std::string unit;   ///< systemd's: "crewd-gateway.service"
  std::string label;  ///< launchd's: "crewd.gateway"
};

/// Each OPENCLAW_PROFILE has a service of its own.
[[nodiscard]] ServiceName crewd_service(const config::Environment& environment);
[[nodiscard]] ServiceName openclaw_service(const config::Environment& environment);

/// What a service runs. It is written to a file and shown by the manager, so it must hold no secret.
struct ServiceProgram {
  std::vector<std::string> command;  ///< The first word is an absolute path.
  config::Environment environment;
};

struct ServiceStatus {
  bool installed = false;
  bool enabled = false;  ///< It starts at login.
  bool running = false;  ///< Or is about to be started again.
  int pid = 0;
  std::string state;  ///< In the manager's words.
};

/// A failure carries the command that was run and what it printed. Doing a thing twice is no failure.
class ServiceManager {
 public:
  virtual ~ServiceManager() = default;

  /// The unit or property list.
  [[nodiscard]] virtual fs::path file() const = 0;
  /// Those that its files set. Empty when it has none.
  [[nodiscard]] virtual Result<config::Environment> variables() const = 0;
  /// Writes the file, and neither enables nor starts the service.
  virtual Task<Result<>> install(ServiceProgram program) = 0;
  /// Stops the service and removes the file.
  virtual Task<Result<>> uninstall() = 0;
  /// Whether it starts at login. Neither starts nor stops it now.
  virtual Task<Result<>> enable() = 0;
  virtual Task<Result<>> disable() = 0;
  /// launchd refuses to start a disabled service, and does not wait for it to be ready. systemd waits.
  virtual Task<Result<>> start() = 0;
  virtual Task<Result<>> stop() = 0;
  virtual Task<Result<>> restart() = 0;
  virtual Task<Result<ServiceStatus>> status() = 0;

  /// Runs a short program under the restrictions that an installed one gets.
  virtual Task<Result<>> try_out(ServiceProgram program) = 0;
  /// How to keep the service running after the user logs out; empty when it will.
  virtual Task<std::string> logout_advice() = 0;
};

/// systemd where `systemctl` is on the PATH, launchd where `launchctl` is.
[[nodiscard]] Result<std::unique_ptr<ServiceManager>> service_manager(ServiceName name,
                                                                      const config::Environment& environment);

}  // namespace crewd::setup
