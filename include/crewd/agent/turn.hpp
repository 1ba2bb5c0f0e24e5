// A turn as other modules see it, and the one observer through which they take part in it.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "crewd/agent/sessions.hpp"
#include "crewd/chat/channel.hpp"
#include "crewd/queue/outbox.hpp"

namespace crewd::agent {

struct Turn {
  /// The same for the whole turn, whatever is reloaded meanwhile.
  std::shared_ptr<const config::Snapshot> config;
  Session session;
  /// What it answers, oldest first. Never empty; it grows when messages steer the turn.
  std::vector<queue::Item> wakes;
  /// The DM of the visitor on whose behalf it runs (work::visitor_behind); usually empty.
  std::string visitor;
  std::string task;  ///< As work::task_of() names it.
  /// What is on record of the conversation that it works in, for the rules of that one's server.
  chat::Conversation place;

  /// Null when the agent has been removed from the config. The turn then only ends: no tool runs.
  [[nodiscard]] const config::Agent* agent() const { return config->find_agent(session.agent); }
  [[nodiscard]] const queue::Item& first() const { return wakes.front(); }
  [[nodiscard]] const chat::Address& reply_to() const { return first().reply_to; }
  /// Unique, and the same when the turn is resumed. The reply's outbox key.
  [[nodiscard]] std::string key() const;
  /// The hop count for the wakes that this turn causes.
  [[nodiscard]] int next_hop() const;
  [[nodiscard]] bool attended() const;
  /// Its agent's, or for a visitor, their conversation's own.
  [[nodiscard]] std::filesystem::path workspace() const;
};

/// The session's or the wake's own model, which never falls back, or else the agent's.
[[nodiscard]] Result<std::vector<config::Model>> models_for(const Turn& turn);

/// $TASK_DIR, which a task's whole tree shares. It exists once one of them has been about to change a file.
[[nodiscard]] std::filesystem::path task_folder(const config::Paths& paths, std::string_view task);

/// For the files that only work in this conversation may reach.
[[nodiscard]] std::filesystem::path conversation_folder(const config::Paths& paths, std::string conversation);

/// The time zone of the last person to speak in it, or with none, the owner's. Empty for the host's.
[[nodiscard]] std::string zone_of(store::Database& db, const Turn& turn);

struct ModelStep {
  std::span<const ModelCall> spent;
  std::span<const model::ToolCall> calls;  ///< None of them has run yet.
};

struct Outcome {
  queue::Ending ending = queue::Ending::answered;
  /// The model's last words as it wrote them, or one line on why the turn failed.
  std::string text;
  /// What is posted. Clear its text to post nothing.
  queue::Outgoing reply;
  /// Posted after the reply, in this order: its files, and notices about it.
  std::vector<queue::Outgoing> follow_ups;
  /// The reply mentions whoever gave this work. They are woken in their own thread instead, by a report.
  bool calls_delegator = false;
  /// The sessions whose `sessions_send` it has answered.
  std::vector<std::string> answered_sessions;
  /// It failed for want of a working key or of credit, and will again until a person acts.
  bool needs_repair = false;
};

/// The hooks, in the order in which a turn reaches them. At each, observers are called in the order of the list in
/// src/app/features.cpp. One that takes a transaction may be run again, like any store::Change, so it keeps nothing
/// for a later hook: that goes in the Outcome.
class TurnObserver {
 public:
  virtual ~TurnObserver() = default;

  /// The session is about to start afresh, by a command or because it has expired. It may run again after a crash.
  virtual Task<> before_reset(const Turn& /*turn*/) { co_return; }
  /// Just before the role files are read for the prompt. It runs again when the turn is resumed.
  virtual void started(const Turn& /*turn*/) {}
  /// A section of the system prompt, which must stay the same across threads and turns.
  [[nodiscard]] virtual std::string prompt(const Turn& /*turn*/) { return {}; }
  /// Adds to what the model is told of a wake. It runs again if the turn is resumed before its first step.
  virtual Task<> prepare(const Turn& /*turn*/, const queue::Item& /*wake*/, model::Entry& /*input*/) { co_return; }
  /// A summary is about to take the place of this part of the conversation.
  virtual Task<> before_summary(const Turn& /*turn*/, std::string_view /*prose*/) { co_return; }
  /// What a compaction's summary should start from.
  [[nodiscard]] virtual std::string briefing(const Turn& /*turn*/) { return {}; }
  /// Inside the transaction that journals the model's reply.
  virtual void after_model(store::Transaction& /*tx*/, const Turn& /*turn*/, const ModelStep& /*step*/) {}
  /// Inside the transaction that journals the result.
  virtual void after_tool(store::Transaction& /*tx*/, const Turn& /*turn*/, const model::ToolCall& /*call*/,
                          const model::Entry& /*result*/) {}
  /// Inside the last transaction. Every turn gets here once, however it ends. The result goes to the next observer,
  /// and the last one's is queued.
  [[nodiscard]] virtual Outcome review(store::Transaction& /*tx*/, const Turn& /*turn*/, Outcome outcome) {
    return outcome;
  }
  /// Inside the last transaction, after the reply is queued.
  virtual void finished(store::Transaction& /*tx*/, const Turn& /*turn*/, const Outcome& /*outcome*/) {}
};

}  // namespace crewd::agent
