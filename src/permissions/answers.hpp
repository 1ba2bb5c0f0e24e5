// How people decide approvals in a chat: /approve and /deny, the buttons that stand for them, and plain replies.
#pragma once

#include "crewd/intake/commands.hpp"

#include "approval_service.hpp"

namespace crewd::permissions {

void add_approval_commands(intake::Commands& commands, const config::Live& config, store::Database& db,
                           ApprovalService& approvals, const ApprovalCards& cards);

}  // namespace crewd::permissions
