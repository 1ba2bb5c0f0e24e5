// Events as HTTP requests, for a tenant that has no long connection. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/net/server.hpp"

#include "events.hpp"
#include "settings.hpp"

namespace crewd::feishu {

/// It takes only what carries the verification token and, but for the check of its address, the key's signature.
[[nodiscard]] net::Handler webhook_handler(WebhookSettings settings, std::shared_ptr<Events> events);

}  // namespace crewd::feishu
