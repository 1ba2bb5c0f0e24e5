// Where scheduled work takes place. Pure functions of the config.
#pragma once

#include <string_view>

#include "crewd/chat/message.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::schedules {

/// `target` is a channel that the crew serves or an owner: "channel:C123", "#build", "user:U123" or a bare id.
/// With no `account` it is reached through the agent's own, on `platform` unless that is null.
[[nodiscard]] Result<chat::Address> destination_of(const config::Snapshot& config, std::string_view agent,
                                                   std::string_view target, const config::Platform* platform,
                                                   std::string_view account);

}  // namespace crewd::schedules
