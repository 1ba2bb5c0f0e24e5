// Oversight, assembled: the record of self-updates, an owner's preferences, and Ops review. Use from the event loop
// only.
#pragma once

#include <functional>
#include <memory>

#include "crewd/crew/tasks.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/permissions/audit.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/review/reviews.hpp"
#include "crewd/tools/messaging.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::review {

class Oversight {
 public:
  /// Whether a command of this agent's is still running in the background.
  using RunsCommands = std::function<bool(std::string_view agent)>;

  struct Needs {
    const config::Live& config;
    store::Writer& writer;
    queue::Inbox& inbox;
    queue::Outbox& outbox;
    work::Audiences& audiences;
    queue::Timers& timers;
    intake::Commands& commands;
    agent::Toolbox& tools;
    permissions::Approvals& approvals;
    permissions::Audit& audit;
    permissions::Boundaries& boundaries;
    crew::Tasks& tasks;
    RunsCommands runs_commands;
  };

  /// Registers its tools, its timer, `/review` and `/revert`, and opens the handbook to Ops.
  explicit Oversight(const Needs& needs);
  ~Oversight();

  /// Reads verdicts in what a reviewer posts or sends, too.
  void follow(tools::Messaging& messaging);

  /// An owner decides a pending review, whoever has it. `verdict` is as they typed it. Returns what came of it.
  Result<std::string> decide(store::Transaction& tx, std::int64_t review, std::string_view verdict,
                             std::string_view notes, std::string_view owner);
  /// Undoes a change, and keeps later edits. Where they overlap it, that takes `force`, and a copy is kept.
  Result<RoleChange> revert(store::Transaction& tx, std::int64_t change, bool force);

  [[nodiscard]] agent::TurnObserver& self_updates();
  [[nodiscard]] agent::TurnObserver& reviews();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crewd::review
