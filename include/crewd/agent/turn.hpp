// A turn as other modules see it, and the one observer through which they take part in it.
#pragma once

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

  /// Null when the agent has been removed from the config. The turn then only ends: no tool runs.
  [[nodiscard]] const config::Agent* agent() const { return config->find_agent(session.agent); }
  [[nodiscard]] const queue::Item& first() const { return wakes.front(); }
  [[nodiscard]] const chat::Address& reply_to() const { return first().reply_to; }
  /// Unique, and the same when the turn is resumed. The reply's outbox key.
  [[nodiscard]] std::string key() const;
  /// The hop count for the wakes that this turn causes.
  [[nodiscard]] int next_hop() const;
  [[nodiscard]] bool attended() const;
};

struct Outcome {
  queue::Ending ending = queue::Ending::answered;
  /// The model's last words as it wrote them, or one line on why the turn failed.
  std::string text;
  /// What is posted. Clear its text to post nothing.
  queue::Outgoing reply;
  /// It failed for want of a working key or of credit, and will again until a person acts.
  bool needs_repair = false;
};

/// Whatever takes a transaction may be run again, like any store::Change.
class TurnObserver {
 public:
  virtual ~TurnObserver() = default;

  /// Adds to the system prompt, which must stay the same across threads and turns.
  virtual void extend_prompt(const Turn& /*turn*/, std::string& /*system*/) {}
  /// As a LinkCheck, for a role file that is a link out of its workspace. Empty from an observer that cannot tell.
  [[nodiscard]] virtual std::optional<Result<>> check_link(const std::filesystem::path& /*link*/,
                                                           const std::filesystem::path& /*target*/) {
    return std::nullopt;
  }
  /// Adds to what the model is told of a wake. It runs again if the turn is resumed before its first step.
  virtual Task<> prepare(const Turn& /*turn*/, const queue::Item& /*wake*/, model::Entry& /*input*/) { co_return; }
  /// Follows a turn whose reply is posted nowhere, as a Channel would; null for a turn that is of no interest.
  [[nodiscard]] virtual std::unique_ptr<chat::Activity> watch(const Turn& /*turn*/) { return nullptr; }
  /// Inside the transaction that records a model call.
  virtual void after_model(store::Transaction& /*tx*/, const Turn& /*turn*/, const Spent& /*spent*/) {}
  /// What a compaction's summary should start from.
  [[nodiscard]] virtual std::string briefing(const Turn& /*turn*/) { return {}; }
  /// Inside the transaction that journals the model's calls, before any of them runs.
  virtual void before_tools(store::Transaction& /*tx*/, const Turn& /*turn*/,
                            std::span<const model::ToolCall> /*calls*/) {}
  /// Inside the transaction that journals the result.
  virtual void after_tool(store::Transaction& /*tx*/, const Turn& /*turn*/, const model::ToolCall& /*call*/,
                          const model::Entry& /*result*/) {}
  /// Inside the last transaction, before the reply is queued. Every turn gets here once, however it ends.
  virtual void review(store::Transaction& /*tx*/, const Turn& /*turn*/, Outcome& /*outcome*/) {}
  /// Inside the last transaction, after the reply is queued.
  virtual void finished(store::Transaction& /*tx*/, const Turn& /*turn*/, const Outcome& /*outcome*/) {}
};

}  // namespace crewd::agent
