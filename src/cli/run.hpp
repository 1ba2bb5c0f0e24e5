// The whole program, from its arguments to its exit code.
#pragma once

#include <string>
#include <vector>

namespace crewd::cli {

[[nodiscard]] int run(const std::vector<std::string>& words, const std::string& version);

}  // namespace crewd::cli
