// What an owner has said once, for the whole crew: one file, which no agent can reach and every agent is shown. An
// owner's own words are added at once, where everyone could read them anyway. Anything else takes an owner's approval.
#pragma once

#include "crewd/permissions/approvals.hpp"
#include "crewd/queue/outbox.hpp"
#include "crewd/review/reviews.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::review {

/// A section of the system prompt; empty when there are none. It blocks.
[[nodiscard]] std::string preferences_prompt(const agent::Turn& turn);

/// `content` without the line that the change added; empty when it is no preference, or the line has been edited.
[[nodiscard]] FileContent without_preference(const RoleChange& change, const std::string& content);

/// `remember`. Use from the event loop only.
[[nodiscard]] std::shared_ptr<agent::Tool> make_remember_tool(store::Writer& writer, work::Audiences& audiences,
                                                              permissions::Approvals& approvals, queue::Outbox& outbox);

}  // namespace crewd::review
