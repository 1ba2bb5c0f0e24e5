// Calls: a question, a failure or a stall goes to the delegator first. If it is still there when everyone above has had
// their turn, the person is called, and what they answer is passed down. Use from the event loop only.
#pragma once

#include "crewd/agent/turn.hpp"
#include "crewd/progress/outline.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::progress {

class Calls {
 public:
  Calls(const config::Live& config, queue::Inbox& inbox, queue::Outbox& outbox, work::Audiences& audiences)
      : config_(config), inbox_(inbox), outbox_(outbox), audiences_(audiences) {}

  /// Returns whether it did anything, so that the outline is out of date.
  bool update(store::Transaction& tx, const Outline& outline);
  /// For a request that has ended. Nothing waits for the person, but the answer may lack a part.
  void tell_of_subagents(store::Transaction& tx, const Outline& outline);
  /// What the agent that a person writes to should know of the questions that they have been shown.
  [[nodiscard]] static std::string note_for(store::Database& db, const agent::Turn& turn);

 private:
  [[nodiscard]] bool is_left_to_person(const Outline& outline, std::size_t place) const;
  void call(store::Transaction& tx, const work::Work& root, std::vector<Trouble> troubles);
  bool pass_answer_down(store::Transaction& tx, const work::Work& root, const Part& asker);

  const config::Live& config_;
  queue::Inbox& inbox_;
  queue::Outbox& outbox_;
  work::Audiences& audiences_;
};

}  // namespace crewd::progress
