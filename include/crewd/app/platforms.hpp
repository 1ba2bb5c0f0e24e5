// The one list of chat platforms.
#pragma once

#include "crewd/discord/adapter.hpp"
#include "crewd/feishu/adapter.hpp"
#include "crewd/slack/adapter.hpp"
#include "crewd/telegram/adapter.hpp"

namespace crewd::app {

inline void register_platforms() {
  config::register_platforms({&slack::adapter(), &telegram::adapter(), &discord::adapter(), &feishu::adapter()});
}

}  // namespace crewd::app
