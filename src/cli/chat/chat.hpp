// The two forms of `crewd chat`. Use from the event loop only.
#pragma once

#include <string>

#include "client.hpp"

namespace crewd::cli {

/// Prints the answers to one message until its thread is idle. Fails when the turn did.
Task<Outcome> chat_once(const Call& call, Place place, std::string text);

/// Talks with the person at the terminal until they leave. `scale` is for the gateway to run if none does.
Task<Outcome> chat_interactively(const Call& call, Place place, app::Scale scale);

}  // namespace crewd::cli
