// What an agent has said about its edits to role files, wherever in the turn it has put that.
#pragma once

#include "crewd/agent/turn.hpp"

namespace crewd::review {

/// The reason of a change that has no better one: what its turn was asked.
[[nodiscard]] std::string implied_reason(store::Database& db, const agent::Turn& turn);

/// Gives the turn's changes the latest SELF_UPDATE form in its `reply`, its remarks or its calls, such as a message or
/// a file that it wrote. With no form, the reply itself goes before an implied reason.
void explain_changes(store::Transaction& tx, const agent::Turn& turn, std::string_view reply);

}  // namespace crewd::review
