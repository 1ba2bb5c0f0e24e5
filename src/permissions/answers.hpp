// How people decide approvals in a chat: /approve and /deny, the buttons that stand for them, and plain replies.
#pragma once

#include "crewd/intake/commands.hpp"

#include "approval_service.hpp"

namespace crewd::permissions {

/// Whether the sender of a message may decide a request whose card is on the account `card_account`.
[[nodiscard]] bool may_decide(const config::Snapshot& config, std::string_view card_account,
                              const queue::Wake& message);

void add_approval_commands(intake::Commands& commands, const config::Live& config, store::Database& db,
                           ApprovalService& approvals, const ApprovalCards& cards);

}  // namespace crewd::permissions
