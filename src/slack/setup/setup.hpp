// Slack's part in the command line. Each is described in platform::Adapter.
#pragma once

#include "crewd/slack/adapter.hpp"

namespace crewd::slack {

Task<terminal::Findings> examine_account(const config::Snapshot& config, const config::Account& account,
                                         net::Client& http);
[[nodiscard]] terminal::Verbs manifest_verbs();
[[nodiscard]] std::vector<Option> guide_options();
[[nodiscard]] bool wants_guide(const terminal::Call& call);
Task<terminal::Outcome> guide(const terminal::Call& call, config::Draft draft,
                              std::function<Task<terminal::Outcome>()> run_here);

}  // namespace crewd::slack
