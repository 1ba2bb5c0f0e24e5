// How people find a task's folder.
#pragma once

#include "crewd/intake/commands.hpp"

namespace crewd::permissions {

/// `!folder`
[[nodiscard]] intake::Command folder_command(const config::Live& config);

}  // namespace crewd::permissions
