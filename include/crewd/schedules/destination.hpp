// Where scheduled work takes place. Pure functions of the config.
#pragma once

#include <set>
#include <string_view>

#include "crewd/chat/message.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::schedules {

/// Accounts and users.
using Paired = std::set<std::pair<std::string, std::string>>;

/// `target` is a channel that the crew serves or an owner: "channel:C123", "#build", "user:U123" or a bare id.
/// With no `account` it is reached through the agent's own, on `platform` unless that is null.
/// With `paired` it may also be one of those, anyone in `allowFrom`, or any channel that the account admits.
[[nodiscard]] Result<chat::Address> destination_of(const config::Snapshot& config, std::string_view agent,
                                                   std::string_view target, const config::Platform* platform,
                                                   std::string_view account, const Paired* paired = nullptr);

}  // namespace crewd::schedules
