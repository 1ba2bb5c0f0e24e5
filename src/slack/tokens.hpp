// The two tokens of a Slack app.
#pragma once

#include "crewd/config/platform.hpp"

namespace crewd::slack {

inline constexpr config::Token bot_token{"botToken", "--bot-token", "SLACK_BOT_TOKEN", "xoxb-"};
/// Slack spreads an app's events over its sockets.
inline constexpr config::Token app_token{
    .key = "appToken", .flag = "--app-token", .variable = "SLACK_APP_TOKEN", .prefix = "xapp-", .exclusive = true};

}  // namespace crewd::slack
