// The session tools that look: `sessions_list`, `sessions_history` and `session_status`.
#pragma once

#include "crewd/agent/runner.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::tools {

void add_looking_tools(agent::Toolbox& tools, const queue::Inbox& inbox, work::Audiences& audiences);

}  // namespace crewd::tools
