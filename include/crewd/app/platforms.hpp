// The one list of chat platforms.
#pragma once

#include "crewd/slack/adapter.hpp"

namespace crewd::app {

inline void register_platforms() { config::register_platforms({&slack::adapter()}); }

}  // namespace crewd::app
