// hooks.mappings: from another program's own payload to the body of a webhook's call. Pure functions.
#pragma once

#include "crewd/base/json.hpp"
#include "crewd/config/http.hpp"
#include "crewd/net/server.hpp"

namespace crewd::web {

struct HookCall {
  bool only_wakes = false;
  /// Its `sessionKey` is the config's, and owes nothing to the sender.
  bool session_is_fixed = false;
};

/// By the first mapping that matches, which replaces `body`. Empty when none does.
[[nodiscard]] std::optional<HookCall> map_hook(const config::Hooks& hooks, const net::ServerRequest& request, Time now,
                                               Json& body);

}  // namespace crewd::web
