// Tool policy: which tools a turn is offered, and so can run.
#pragma once

#include <string>
#include <string_view>

#include "crewd/agent/turn.hpp"

namespace crewd::permissions {

/// Whether every layer that applies to the turn allows the tool: its agent's, its level's, its model's, its kind of
/// session's, its channel's and its senders'.
[[nodiscard]] bool policy_allows(const agent::Turn& turn, std::string_view tool);

/// Whether the policy allows the tool, and so do the limits on the senders and channels of all the requests behind the
/// turn's work, and the lists of the jobs behind it.
[[nodiscard]] bool may_use(store::Database& db, const agent::Turn& turn, std::string_view tool);

/// Whether the `skills` list of the channel that the turn works in, if there is one, names the skill.
[[nodiscard]] bool channel_allows_skill(const agent::Turn& turn, std::string_view skill);

/// Its one table has become part of the tree of work.
[[nodiscard]] store::Schema policy_schema();

}  // namespace crewd::permissions
