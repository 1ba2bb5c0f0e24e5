// Channel::thread() and recent() for a platform that has no history, from what the gateway has heard and said.
#pragma once

#include <string>
#include <vector>

#include "crewd/chat/history.hpp"

namespace crewd::platform {

/// With an empty `root`, the top level. Oldest first.
[[nodiscard]] std::vector<chat::Message> recorded_messages(const chat::History& history, const std::string& account,
                                                           const chat::Conversation& conversation,
                                                           const std::string& root, int limit);

}  // namespace crewd::platform
