// One turn, from its wakes or from where its journal left off, to its last commit.
#pragma once

#include "journal.hpp"

namespace crewd::agent {

/// Cancelling it loses at most the step under way.
Task<> run_turn(TurnServices& services, Turn& turn, Journal& journal);

/// Ends a turn that must not go on, without a model call and without reading its transcript.
Task<> end_turn(TurnServices& services, Turn& turn, Journal& journal, queue::Ending ending);

}  // namespace crewd::agent
