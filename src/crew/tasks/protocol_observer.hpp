// The protocol's parts, and the observer that feeds them. It reads the forms in whatever an agent says, by any route,
// and tells the agent where its task and its discussion stand. Use from the event loop only.
#pragma once

#include "crewd/crew/protocol.hpp"

#include "../delegation/delegations.hpp"
#include "../delegation/reports.hpp"
#include "../discussion/moderator.hpp"
#include "orphans.hpp"
#include "overview.hpp"
#include "reminders.hpp"
#include "steps.hpp"
#include "task_lists.hpp"

namespace crewd::crew {

struct Protocol::Parts final : Needs, agent::TurnObserver {
  explicit Parts(const Needs& needs) : Needs(needs) {}

  Task<> prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) override;
  [[nodiscard]] std::string briefing(const agent::Turn& turn) override;
  void after_tool(store::Transaction& tx, const agent::Turn& turn, const model::ToolCall& call,
                  const model::Entry& result) override;
  agent::Outcome review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome outcome) override;
  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override;

  void posting(store::Transaction& tx, const agent::Turn& turn, tools::Posting& posting);
  void handing_off(store::Transaction& tx, const agent::Turn& turn, tools::Handoff& handoff);
  void answering(const agent::Turn& turn, tools::HandoffAnswer& answer);

  store::Database& db = writer.db();
  Steps steps{tasks, outbox, history};
  Reminders reminders{db, tasks, inbox, timers};
  TaskLists lists{scope, clock, writer, config, runner, audiences};
  Delegations delegations{config, tasks, inbox, outbox, tree, audiences};
  Reports reports{config, tasks, inbox, outbox, tree, audiences, timers};
  Overview overview{audiences};
  Orphans orphans{tasks, inbox, outbox};
  Names names{config, history, intake, outbox};
  Moderator moderator{db, config, history, inbox, outbox, timers, intake, tasks, names};

 private:
  /// Whom the post has called on in vain, and why.
  [[nodiscard]] std::string refused_calls(const queue::OutboxRow& post) const;
  /// The error is why an anchor in the reply has started nothing.
  Result<> delegate_in_writing(store::Transaction& tx, const agent::Turn& turn, queue::Outgoing& reply);
  /// Stores the forms in a `sessions_send`. True when its target hears of them without it.
  bool passes_on(store::Transaction& tx, const agent::Turn& turn, tools::Handoff& handoff);
  /// Whom an anchor hands new work to; null when it only says what the agent is talking about.
  [[nodiscard]] const config::Agent* target_of(const agent::Turn& turn, const forms::Card& anchor) const;
  /// The task whose outcome the turn owes: the latest, unless the turn closed a delegated one and then began another.
  [[nodiscard]] std::optional<TaskRecord> reporting_task(const agent::Turn& turn) const;
  [[nodiscard]] std::optional<Link> delegator_of(const agent::Turn& turn) const;
};

}  // namespace crewd::crew
