// Showing that a message was seen, and that work goes on. All of it is best effort.
#pragma once

#include <memory>

#include "crewd/platform/poster.hpp"

#include "api.hpp"

namespace crewd::telegram {

[[nodiscard]] std::unique_ptr<platform::WorkSign> typing_sign(std::shared_ptr<Api> api, chat::Address where);

/// Telegram has a fixed set of reactions. 👀 stands in for any other emoji.
Task<> react(std::shared_ptr<Api> api, std::string conversation, std::string message, std::string emoji);

}  // namespace crewd::telegram
