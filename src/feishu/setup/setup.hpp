// Feishu's part in the command line.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "crewd/platform/adapter.hpp"

namespace crewd::feishu {

Task<terminal::Findings> examine_account(const config::Snapshot& config, const config::Account& account,
                                         net::Client& http);

[[nodiscard]] std::string steps_by_hand(std::string_view bot_name);
[[nodiscard]] Json section_for(std::span<const platform::ChannelFacts> groups, const std::string& owner);

/// `crewd feishu create` and `scopes`.
[[nodiscard]] terminal::Verbs setup_verbs();

}  // namespace crewd::feishu
