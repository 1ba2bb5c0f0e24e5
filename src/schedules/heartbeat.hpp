// What one beat is: whether it has work, what the agent is told, and where its words go.
#pragma once

#include <string_view>

#include "crewd/agent/role_files.hpp"
#include "crewd/config/schedules.hpp"
#include "crewd/queue/inbox.hpp"

namespace crewd::schedules {

[[nodiscard]] bool is_within(const config::ActiveHours& hours, std::chrono::minutes time_of_day);

/// The error is why this beat is skipped. It reads the agent's HEARTBEAT.md.
[[nodiscard]] Result<queue::Wake> heartbeat_wake(const config::Snapshot& config, store::Database& db,
                                                 const agent::LinkCheck& links, std::string_view agent, Time now);

}  // namespace crewd::schedules
