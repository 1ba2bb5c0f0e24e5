// Records what agents do to their role files, by whatever route. A watch is stored before anything that can write
// runs, and what differs while it is open is the agent's, also after a crash. What differs when it opens is a person's.
// Use from the event loop only.
#pragma once

#include <functional>

#include "crewd/agent/turn.hpp"
#include "crewd/review/oversight.hpp"

#include "role_files.hpp"

namespace crewd::review {

class SelfUpdates final : public agent::TurnObserver {
 public:
  /// Called when a session may have changes that need a review.
  using Done = std::function<void(store::Transaction&, const agent::Turn&)>;

  SelfUpdates(const config::Live& config, const queue::Inbox& inbox, const agent::Toolbox& tools, queue::Timers& timers,
              permissions::Audit& audit, Oversight::RunsCommands runs_commands, Done done);

  void after_model(store::Transaction& tx, const agent::Turn& turn, const agent::ModelStep& step) override;
  void after_tool(store::Transaction& tx, const agent::Turn& turn, const model::ToolCall& call,
                  const model::Entry& result) override;
  agent::Outcome review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome outcome) override;
  /// Hands the turn's changes to `done`, and ends its watch unless a command is still running.
  void conclude(store::Transaction& tx, const agent::Turn& turn);

 private:
  void open_watch(store::Transaction& tx, const agent::Turn& turn, std::int64_t calls, bool lingers);
  void record_changes(store::Transaction& tx, const agent::Turn& turn, std::string_view reason);
  void record(store::Transaction& tx, const agent::Turn& turn, RoleChange change, Scrutiny scrutiny,
              std::span<RoleChange> earlier_in_turn);
  void look_again(store::Transaction& tx, const std::string& session);

  const config::Live& config_;
  const queue::Inbox& inbox_;
  const agent::Toolbox& tools_;
  queue::Timers& timers_;
  permissions::Audit& audit_;
  Oversight::RunsCommands runs_commands_;
  Done done_;
};

}  // namespace crewd::review
