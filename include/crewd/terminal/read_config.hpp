// The configuration, for commands that only read it. This works whether or not the gateway runs.
#pragma once

#include <memory>

#include "crewd/config/load.hpp"
#include "crewd/terminal/call.hpp"

namespace crewd::terminal {

/// False only when nothing at all is at the path.
[[nodiscard]] bool has_config(const config::Paths& paths);
/// One line for each error; where there is no file at all, how to make one.
[[nodiscard]] std::vector<std::string> config_errors(const config::Paths& paths, const config::Loaded& loaded);

/// What the gateway would run: the file, else with a warning the last good one.
[[nodiscard]] Result<std::shared_ptr<const config::Snapshot>, Exit> read_config(const Call& call);

}  // namespace crewd::terminal
