// The loop that takes a turn from its input to its reply: it asks a model, has its calls run, and asks again. Each
// function ends the turn through the journal. Cancelling one loses at most the step under way.
#pragma once

#include "model_caller.hpp"
#include "tool_runner.hpp"

namespace crewd::agent {

/// Starts from the journal's context, which holds the turn's input, and its steps so far if it is being resumed.
/// A reply with calls is saved in the journal before they run.
Task<> answer_turn(const Turn& turn, Journal& journal, ModelCaller& caller, ToolRunner& tools);
/// `/compact`.
Task<> compact_turn(const Turn& turn, Journal& journal, ModelCaller& caller);

}  // namespace crewd::agent
