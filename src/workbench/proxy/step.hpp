// What an HTTP request would do that is hard to take back, whatever program sends it. What cannot be read counts as
// done. Pure functions.
#pragma once

#include <span>
#include <string>

#include "crewd/net/relay.hpp"

#include "../effects.hpp"
#include "push.hpp"

namespace crewd::workbench {

struct WireStep {
  Effects effects;
  std::string detail;  ///< For the card: the refs of a push, or the request itself.
  bool operator==(const WireStep&) const = default;
};

/// `is_github` is whether the host takes the GitHub token. `advancing` are updates of this push that the server says
/// drop no commit. A push can take milliseconds to read.
[[nodiscard]] WireStep step_of(const net::RelayedRequest& request, std::span<const std::string> main_branches,
                               bool is_github, std::span<const RefUpdate> advancing = {});

}  // namespace crewd::workbench
