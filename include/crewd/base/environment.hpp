// The variables of a process.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace crewd {

using Environment = std::map<std::string, std::string, std::less<>>;

}  // namespace crewd
