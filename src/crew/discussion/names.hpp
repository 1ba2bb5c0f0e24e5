// Names: agents that share a bot have no mention of their own, so they call each other `@builder`.
// Use from the event loop only.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/intake/intake.hpp"

namespace crewd::crew {

/// The agents that the text calls by name, each once. Code, quotations and e-mail addresses call nobody.
[[nodiscard]] std::vector<std::string> named_in(const config::Snapshot& config, std::string_view text);

class Names {
 public:
  Names(const config::Live& config, const chat::History& history, intake::Intake& intake, queue::Outbox& outbox);

  /// The colleagues that an agent's post calls on, by name or by mention.
  [[nodiscard]] std::vector<std::string> addressees(const queue::Outgoing& post) const;
  /// How to call the agent in this thread: "<@U123>" or "@builder".
  [[nodiscard]] std::string handle(const std::string& agent, const chat::Address& thread) const;
  /// The agent's seat in the thread, and whether a person has asked for it there.
  [[nodiscard]] intake::Addressee summons_for(const std::string& agent, const chat::Address& thread) const;

 private:
  void posted(store::Transaction& tx, const queue::OutboxRow& row);

  const config::Live& config_;
  const chat::History& history_;
  intake::Intake& intake_;
};

}  // namespace crewd::crew
