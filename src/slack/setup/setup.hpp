// Slack's part in the command line. Each is described in platform::Adapter.
#pragma once

#include "crewd/slack/adapter.hpp"

namespace crewd::slack {

Task<terminal::Findings> examine_account(const config::Snapshot& config, const config::Account& account,
                                         net::Client& http);
[[nodiscard]] terminal::Verbs manifest_verbs();

}  // namespace crewd::slack
