// Remote: what the gateway keeps for a workbench on another machine. The gateway's folders stay the real ones, which
// file tools and undo work on as ever, and the workbench has a copy. Use from the event loop only.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "crewd/agent/turn.hpp"
#include "crewd/config/backend.hpp"
#include "crewd/permissions/scratch.hpp"
#include "crewd/workbench/sandbox.hpp"

#include "../worker/copy.hpp"
#include "../worker/link.hpp"
#include "../worker/protocol.hpp"

namespace crewd::workbench {

/// Null where the turn's commands run in this machine's own sandbox.
[[nodiscard]] std::shared_ptr<const config::Backend> backend_of(const agent::Turn& turn);

class Remote {
 public:
  /// It shares those folders of the layout that are the agent's, and none of the system's.
  Remote(std::shared_ptr<const config::Backend> backend, const agent::Turn& turn, const permissions::Boundary& boundary,
         const SandboxLayout& layout);

  /// Turns the shell at the end of a route into a worker. The error is as deliver_worker()'s.
  Task<Result<>> start(Port& pipe);
  /// One at a time. Gives notes for the model. After a failure the workbench is of no more use.
  Task<Result<std::vector<std::string>>> exchange_files(Link& link);
  /// A command that was written for this machine, as it must be run there.
  void adapt(RunRequest& request) const;

  [[nodiscard]] const config::Backend& backend() const { return *backend_; }
  [[nodiscard]] const Sharing& sharing() const { return sharing_; }

  bool is_set_up = false;

 private:
  std::shared_ptr<const config::Backend> backend_;
  std::string key_;
  Sharing sharing_;
  std::unique_ptr<Copy> copy_;
  std::string shell_;
};

}  // namespace crewd::workbench
