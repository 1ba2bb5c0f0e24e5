// env.shellEnv: the variables that the user's login shell exports, for a daemon that was not started from it.
#pragma once

#include "crewd/config/node.hpp"
#include "crewd/config/paths.hpp"
#include "crewd/config/report.hpp"

namespace crewd::config {

/// Fills gaps, if `openclaw` or OPENCLAW_LOAD_SHELL_ENV asks for that. The first call in a process blocks on the
/// shell; later ones reuse its answer, so that a slow profile delays no reload.
void add_login_shell_variables(Environment& environment, const Node& openclaw, Report& report);

}  // namespace crewd::config
