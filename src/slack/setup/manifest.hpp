// The manifest from which a user creates a Slack app for crewd.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/result.hpp"

namespace crewd::slack {

struct Manifest {
  std::string json;         ///< Indented, for pasting.
  std::string create_link;  ///< Opens Slack's "Create an app" page with the manifest filled in.
};

/// Fails on a name that Slack would refuse.
[[nodiscard]] Result<Manifest> manifest(std::string_view bot_name);

}  // namespace crewd::slack
