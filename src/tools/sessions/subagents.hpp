// `sessions_spawn`. A sub-agent is a session of its own that starts from a packet. Its parent is woken once, with
// its outcome. Use from the event loop only.
#pragma once

#include <string>
#include <string_view>

#include "crewd/agent/runner.hpp"

namespace crewd::tools {

/// The tools that a sub-agent loses at the deepest level.
[[nodiscard]] bool is_withheld_from_child(const agent::Turn& turn, std::string_view tool);

/// Whether the work of this turn's session goes on after the turn: an approval or a sub-agent is still to come back.
[[nodiscard]] bool is_held_up(store::Database& db, const queue::Inbox& inbox, const agent::Turn& turn);

class Subagents final : public agent::Tool {
 public:
  Subagents(const config::Live& config, queue::Inbox& inbox, work::Tree& tree);

  /// Nobody is woken.
  void cancel_those_of(store::Transaction& tx, const std::string& session);

  [[nodiscard]] const model::ToolSpec& spec() const override;
  [[nodiscard]] bool repeatable(const Json& /*arguments*/) const override { return true; }
  Task<agent::ToolResult> run(const agent::Call& call) override;

  void turn_ended(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome);

 private:
  [[nodiscard]] Result<std::string> spawn(store::Transaction& tx, const agent::Call& call);
  /// Starts queued sub-agents, the oldest first, while there is room.
  void start_queued(store::Transaction& tx);
  void report(store::Transaction& tx, const work::Work& child, int hops, std::string_view status,
              std::string_view text);

  const config::Live& config_;
  queue::Inbox& inbox_;
  work::Tree& tree_;
};

}  // namespace crewd::tools
