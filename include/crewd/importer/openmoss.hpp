// Bringing an OpenMOSS installation onto the task board.
#pragma once

#include <span>

#include "crewd/store/database.hpp"
#include "crewd/terminal/call.hpp"

namespace crewd::importer {

/// From the call's `folder`. Except for a dry run, it needs the state's lock, and so a stopped gateway.
Task<terminal::Outcome> import_openmoss(const terminal::Call& call, std::span<const store::Schema> schemas);

}  // namespace crewd::importer
