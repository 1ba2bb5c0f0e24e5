// Naming a place in openclaw.json.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crewd::config {

/// Keys, and positions in lists.
using KeyPath = std::vector<std::string>;

/// `a.b[2]["c.d"]` gives a, b, 2 and c.d. A path that starts at a platform is taken to start at `channels`.
[[nodiscard]] KeyPath parse_key_path(std::string_view path);

[[nodiscard]] KeyPath below(KeyPath path, const KeyPath& more);

}  // namespace crewd::config
