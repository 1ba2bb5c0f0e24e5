// A browser inside a session's workbench, beside its commands. It has a way out of its own: it reads public pages,
// sends only to listed hosts, and is given no secret. Use from the event loop only.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "crewd/permissions/approvals.hpp"
#include "crewd/permissions/boundary.hpp"

namespace crewd::workbench {

class Egress;
class Shell;

/// One call of the tool.
struct BrowserCall {
  const agent::Call& call;
  const permissions::Boundary& boundary;
  bool reads_public_pages = false;
};

/// What its proxy has kept back since it was last asked.
struct BrowserRefusals {
  std::set<std::string> hosts;  ///< Those that an owner could allow.
  std::set<std::string> faults;
};

/// Destroying it kills the browser.
class BrowserProcess {
 public:
  virtual ~BrowserProcess() = default;
  /// Its output; empty at the end.
  virtual Task<std::string> read() = 0;
  virtual Task<bool> write(std::string_view bytes) = 0;
  /// Why it was killed; empty if it ended by itself.
  [[nodiscard]] virtual std::string killed_because() const = 0;
  /// What its proxy asks of the user "crewd". Commands are not told it.
  [[nodiscard]] virtual const std::string& proxy_password() const = 0;
  [[nodiscard]] virtual BrowserRefusals take_refusals() = 0;
  /// A path of the boundary's, as the browser must be told it.
  [[nodiscard]] virtual std::string path_inside(const fs::path& path) const = 0;
  /// On another machine, brings home what it has downloaded.
  virtual Task<Result<>> exchange_files() = 0;
  /// Each call renews what it may reach. False when its workbench is no longer the session's.
  virtual Task<Result<bool>> renew(const BrowserCall& call) = 0;
};

class BrowserHost {
 public:
  BrowserHost(Egress& egress, Shell& shell) : egress_(egress), shell_(shell) {}

  /// Runs a shell script, which finds its proxy's "host:port" in $BROWSER_PROXY. `arguments` are its $0, $1 and so on.
  Task<Result<std::unique_ptr<BrowserProcess>>> start(const BrowserCall& call, std::string script,
                                                      std::vector<std::string> arguments);
  /// The card for those of the call's `hosts` that are not listed yet; empty when all are. It shows `step`.
  Task<Result<std::optional<permissions::Request>>> request_for(const BrowserCall& call, std::string step);

 private:
  Egress& egress_;
  Shell& shell_;
};

}  // namespace crewd::workbench
