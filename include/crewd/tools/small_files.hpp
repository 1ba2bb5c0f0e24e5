// Small inputs come with a briefing, which saves the model call that would read them.
#pragma once

#include <string>
#include <vector>

#include "crewd/agent/turn.hpp"
#include "crewd/base/files.hpp"

namespace crewd::tools {

/// The files in these folders that have changed since then: the text of the small ones, and the names of the rest.
/// Empty when there are none, or when the turn may not use `read`. Links and hidden files are left out.
Task<std::string> small_files(store::Database& db, const agent::Turn& turn, std::vector<fs::path> folders,
                              Time since = {});

}  // namespace crewd::tools
