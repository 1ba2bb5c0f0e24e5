// The ways in which people and models write Slack's users, channels and messages. Ids are in upper case.
#pragma once

#include <string_view>

#include "crewd/config/platform.hpp"

namespace crewd::slack {

/// From `C123`, `channel:C123`, `team:T1:channel:C123`, `<#C123|name>`, `#name` or `name`.
[[nodiscard]] config::Reference channel_reference(std::string_view written);
/// From `U123`, `user:U123`, `slack:U123`, `<@U123>`, `@name` or `name`.
[[nodiscard]] config::Reference user_reference(std::string_view written);
[[nodiscard]] bool is_user_id(std::string_view id);
/// Takes what Slack's "Copy link" gives, or a bare timestamp.
[[nodiscard]] Result<config::MessageLink> parse_link(std::string_view text);

}  // namespace crewd::slack
