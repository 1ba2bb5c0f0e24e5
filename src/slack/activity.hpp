// Signs that a message was seen and is being worked on. All of it is optional traffic. Use from the event loop only.
#pragma once

#include <memory>
#include <string>

#include "crewd/platform/poster.hpp"

#include "api.hpp"

namespace crewd::slack {

/// The thread's status, and the account's typingReaction.
[[nodiscard]] std::unique_ptr<platform::WorkSign> work_sign(std::shared_ptr<Api> api, chat::Work work);

/// Adds a reaction and leaves it there.
Task<> react(std::shared_ptr<Api> api, std::string channel, std::string ts, std::string emoji);

}  // namespace crewd::slack
