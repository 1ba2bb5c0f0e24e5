// Rough counts of tokens: on the high side for English, and about right for Chinese. All pure.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "crewd/model/conversation.hpp"

namespace crewd::model {

[[nodiscard]] std::int64_t estimate_tokens(std::string_view text);
[[nodiscard]] std::int64_t estimate_tokens(std::span<const Entry> entries);
[[nodiscard]] std::int64_t estimate_tokens(std::span<const ToolSpec> tools);

}  // namespace crewd::model
