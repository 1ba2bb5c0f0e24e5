// Reactions, which also stand in for typing. All are optional traffic. Use from the event loop only.
#pragma once

#include <memory>
#include <string>

#include "crewd/platform/poster.hpp"

#include "api.hpp"

namespace crewd::feishu {

/// `emoji` is one of Feishu's names, a shortcode or a character.
Task<> react(std::shared_ptr<Api> api, std::string message, std::string emoji);

[[nodiscard]] std::unique_ptr<platform::WorkSign> typing_sign(std::shared_ptr<Api> api, const chat::Work& work);

}  // namespace crewd::feishu
