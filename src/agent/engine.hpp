// Engine: what takes a turn from its input to its reply. Which wakes it answers, its prompt, its time limit and what
// follows from its reply are settled outside, the same for every engine.
#pragma once

#include <memory>
#include <vector>

#include "tool_runner.hpp"

namespace crewd::agent {

/// Each method ends the turn through the journal. Cancelling one loses at most the step under way.
class Engine {
 public:
  virtual ~Engine() = default;
  /// Starts from the journal's context, which holds the turn's input, and its steps so far if it is being resumed.
  /// A reply with calls is saved in the journal, and then ToolRunner runs them.
  virtual Task<> answer(ToolRunner& tools) = 0;
  /// `/compact`.
  virtual Task<> compact() = 0;
};

/// crewd's own loop over a model's API. The references must outlive it.
[[nodiscard]] std::unique_ptr<Engine> make_loop_engine(TurnServices& services, Turn& turn, Journal& journal,
                                                       std::vector<config::Model> models, const Preamble& preamble);

}  // namespace crewd::agent
