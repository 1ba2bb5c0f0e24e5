// hooks.mappings: from another program's own payload to the body of a webhook's call. Pure functions.
#pragma once

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/config/http.hpp"
#include "crewd/net/server.hpp"
#include "crewd/web/access.hpp"

namespace crewd::web {

struct HookCall {
  Json body;
  bool only_wakes = false;
  /// Its `sessionKey` is the config's, and owes nothing to the sender.
  bool session_is_fixed = false;
};

struct HookCalls {
  std::vector<HookCall> calls;
  bool is_batch = false;  ///< Of a mapping with `forEach`. Any other has one call.
};

/// By the first mapping that matches.
[[nodiscard]] Result<HookCalls, Refusal> map_hook(const config::Hooks& hooks, const net::ServerRequest& request,
                                                  Time now, Json payload);

}  // namespace crewd::web
