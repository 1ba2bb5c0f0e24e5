// Trying a back end on another machine, without a gateway. Use from the event loop only.
#pragma once

#include "crewd/base/result.hpp"
#include "crewd/base/task.hpp"
#include "crewd/config/backend.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::workbench {

/// Starts a worker there, as a first command would, and ends it. The error is what the back end said.
Task<Result<>> try_backend(const config::Backend& backend, const config::Snapshot& config);

}  // namespace crewd::workbench
