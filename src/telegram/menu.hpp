// The list of commands that Telegram's apps show when a person types "/".
#pragma once

#include <memory>

#include "api.hpp"

namespace crewd::telegram {

/// Best effort. It calls Telegram only when the menu has changed since this gateway last did.
Task<> publish_menu(std::shared_ptr<Api> api);

}  // namespace crewd::telegram
