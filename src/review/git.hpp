// Running git on a few texts, outside any repository and with nobody's settings. Use from any thread.
#pragma once

#include <string>
#include <vector>

#include "crewd/base/result.hpp"

namespace crewd::review {

/// What `git <arguments> <a file for each text>` prints. It blocks. A status other than 0 is a failure only when
/// nothing is printed, because that is how git reports differences and conflicts.
[[nodiscard]] Result<std::string> run_git_on(std::vector<std::string> arguments, const std::vector<std::string>& texts);

}  // namespace crewd::review
