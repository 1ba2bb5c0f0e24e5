// The part of `crewd init` that brings a crew to a platform. On a terminal it asks for whatever no flag gives.
#pragma once

#include <functional>
#include <vector>

#include "crewd/platform/adapter.hpp"

namespace crewd::platform {

/// One for each flag that some platform's tokens have.
[[nodiscard]] std::vector<Option> token_options();
/// The flag under which the call has the token, if at all. As in OpenClaw, --token will do for a platform's only one.
[[nodiscard]] std::string_view flag_for(const config::Platform& platform, const config::Token& token,
                                        const terminal::Call& call);
[[nodiscard]] std::vector<Option> guide_options();
[[nodiscard]] bool wants_guide(const terminal::Call& call);
/// A section that only says where the platform's server is, or how to reach it, has not been set up.
[[nodiscard]] bool is_set_up(const Adapter& platform, const config::Draft& draft);
/// Changes no config that has the platform already, and writes nothing before the last answer. `run_here` runs the
/// gateway, if the person then wants that.
Task<terminal::Outcome> guide(const Adapter& platform, const terminal::Call& call, config::Draft draft,
                              std::function<Task<terminal::Outcome>()> run_here);

}  // namespace crewd::platform
