// Runs the program behind an `exec` secret provider. It blocks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/clock.hpp"
#include "crewd/base/result.hpp"

namespace crewd::config {

struct Helper {
  std::vector<std::string> arguments;    ///< The first is the program's absolute path.
  std::vector<std::string> environment;  ///< "NAME=value"; it gets no others.
  Duration timeout = 5s;
};

/// What it prints, up to 1 MB. `input` must fit a pipe's buffer. Its stderr is dropped, as it may hold secrets.
[[nodiscard]] Result<std::string> run_helper(Helper helper, std::string_view input);

}  // namespace crewd::config
