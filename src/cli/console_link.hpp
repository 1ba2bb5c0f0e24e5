// The way into the console. Use from the event loop only.
#pragma once

#include "daemon.hpp"

namespace crewd::cli {

struct ConsoleLink {
  std::string url;
  std::string terms;  ///< How long it works, and how to get another.
};

/// A new sign-in link from a gateway that is running. Fails when it has no TCP listener.
Task<Result<ConsoleLink>> new_console_link(Daemon& daemon);

/// Prints one, or why there is none.
Task<> offer_console(Daemon& daemon);

}  // namespace crewd::cli
