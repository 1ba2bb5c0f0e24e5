// The one list of chat platforms.
#pragma once

#include "crewd/discord/adapter.hpp"
#include "crewd/feishu/adapter.hpp"
#include "crewd/slack/adapter.hpp"

namespace crewd::app {

inline void register_platforms() {
  config::register_platforms({&slack::adapter(), &discord::adapter(), &feishu::adapter()});
}

}  // namespace crewd::app
