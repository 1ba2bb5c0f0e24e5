// `sessions_send`. The call returns as soon as the message is stored. The sender's wait is a row, which the target's
// answer or failure turns into one wake. Nothing goes back to the target unless the sender sends again, and such
// rounds are counted. Use from the event loop only.
#pragma once

#include <vector>

#include "crewd/tools/messaging.hpp"

#include "reach.hpp"

namespace crewd::tools {

class Handoffs final : public agent::Tool, public agent::TurnObserver {
 public:
  Handoffs(store::Database& db, queue::Inbox& inbox, work::Tree& tree, work::Audiences& audiences)
      : db_(db), inbox_(inbox), tree_(tree), audiences_(audiences) {}

  void on_handoff(Messaging::Listener<Handoff> listener) { handoff_listeners_.push_back(std::move(listener)); }
  void on_answer(Messaging::Listener<HandoffAnswer> listener) { answer_listeners_.push_back(std::move(listener)); }

  [[nodiscard]] const model::ToolSpec& spec() const override;
  [[nodiscard]] bool repeatable(const Json& /*arguments*/) const override { return true; }
  Task<agent::ToolResult> run(const agent::Call& call) override;

  agent::Outcome review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome outcome) override;

 private:
  [[nodiscard]] Result<queue::Wake> wake_for(const agent::Turn& turn, NamedSession key) const;
  /// Whether the turn's words may pass to the wake's session, and its answer back.
  [[nodiscard]] Result<> check_audience(store::Transaction& tx, const agent::Turn& turn, const queue::Wake& wake) const;
  [[nodiscard]] bool may_use_main(store::Transaction& tx, const agent::Turn& turn, const queue::Wake& wake) const;
  [[nodiscard]] Result<std::string> send(store::Transaction& tx, const agent::Call& call);
  [[nodiscard]] Result<std::string> deliver(store::Transaction& tx, const agent::Turn& turn, Handoff handoff,
                                            work::Work child);
  /// The messages that the turn's session has begun on, and has yet to answer.
  [[nodiscard]] std::vector<work::Work> unanswered(const agent::Turn& turn) const;

  store::Database& db_;
  queue::Inbox& inbox_;
  work::Tree& tree_;
  work::Audiences& audiences_;
  std::vector<Messaging::Listener<Handoff>> handoff_listeners_;
  std::vector<Messaging::Listener<HandoffAnswer>> answer_listeners_;
};

}  // namespace crewd::tools
