// The hosts that come with a granted folder. They are read when it is granted, since an agent can edit them afterwards.
#pragma once

#include <string>
#include <vector>

#include "crewd/base/files.hpp"

namespace crewd::permissions {

/// The remotes of the repository there, and of those directly inside it, as host entries.
[[nodiscard]] std::vector<std::string> remote_hosts(const fs::path& folder);

}  // namespace crewd::permissions
