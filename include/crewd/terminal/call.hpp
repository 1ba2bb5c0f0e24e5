// One call of a command: what it is given and how it ends.
#pragma once

#include <string>

#include "crewd/base/arguments.hpp"
#include "crewd/base/result.hpp"
#include "crewd/base/task.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::terminal {

/// A failure and its exit code. `return fail(...)` gives the code `failed`.
struct Exit {
  enum class Code { failed = 1, usage = 2, bad_config = 78, interrupted = 130 };

  Exit(Error error, Code exit_code = Code::failed) : message(std::move(error.message)), code(exit_code) {}

  std::string message;  ///< Empty when it has all been said.
  Code code;
};

using Outcome = Result<void, Exit>;

[[nodiscard]] inline std::unexpected<Exit> exit_with(Exit::Code code, std::string message = {}) {
  return std::unexpected(Exit({std::move(message)}, code));
}

struct Call : Arguments {
  config::Environment environment;
  config::Paths paths;
};

}  // namespace crewd::terminal
