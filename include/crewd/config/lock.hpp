// One writer for each state folder. It is a POSIX record lock: no child inherits it, the kernel frees it however the
// process ends, and it names its holder.
#pragma once

#include <optional>

#include "crewd/base/files.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::config {

/// Held for as long as the descriptor is open. Waits a second for a holder that is about to leave.
[[nodiscard]] Result<Descriptor> lock_state(const config::Paths& paths);

/// The same for work that needs the gateway stopped, which does not wait and says so.
[[nodiscard]] Result<Descriptor> lock_stopped_state(const config::Paths& paths);

/// The pid of the process that holds the lock. Never call it while holding the lock, which it would release.
[[nodiscard]] std::optional<int> lock_holder(const config::Paths& paths);

}  // namespace crewd::config
