// The two tokens of a Slack app.
#pragma once

#include "crewd/config/platform.hpp"

namespace crewd::slack {

inline constexpr config::Token bot_token{
    .key = "botToken",
    .flag = "--bot-token",
    .variable = "SLACK_BOT_TOKEN",
    .prefix = "xoxb-",
    .question = "Under Install App, install the app and copy its bot token.\nBot token"};
/// Slack spreads an app's events over its sockets.
inline constexpr config::Token app_token{
    .key = "appToken",
    .flag = "--app-token",
    .variable = "SLACK_APP_TOKEN",
    .prefix = "xapp-",
    .exclusive = true,
    .question = "Under Basic Information, generate an app-level token with the scope connections:write.\nApp token"};

}  // namespace crewd::slack
