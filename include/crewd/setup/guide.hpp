// The part of `crewd init` that brings a crew to Slack. On a terminal it asks for whatever no flag gives.
#pragma once

#include <functional>
#include <vector>

#include "crewd/terminal/call.hpp"

namespace crewd::setup {

[[nodiscard]] std::vector<Option> slack_guide_options();
/// A flag or a terminal calls for the guide.
[[nodiscard]] bool wants_slack_guide(const terminal::Call& call);
/// Needs a configuration, and changes none that has Slack already. Nothing is written before the last answer.
/// `run_here` runs the gateway, if the person then wants that.
Task<terminal::Outcome> guide_to_slack(const terminal::Call& call, std::function<Task<terminal::Outcome>()> run_here);

}  // namespace crewd::setup
