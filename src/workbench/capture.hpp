// The output of a short command of our own. Use from the event loop only.
#pragma once

#include <string>

#include "crewd/base/clock.hpp"
#include "crewd/base/process.hpp"

namespace crewd::workbench {

constexpr Duration longest_capture = 20s;
constexpr std::size_t largest_capture = std::size_t{8} << 20;

template <class Source>
Task<Result<std::string>> read_to_end(Source& source) {
  std::string output;
  for (std::string more; !(more = co_await source.read()).empty();) {
    output += more;
    if (output.size() > largest_capture) co_return fail("it printed too much");
  }
  co_return output;
}

/// It fails if the command is slow, prints too much, or ends with a code above 1.
Task<Result<std::string>> capture_on_host(Clock& clock, Launch launch);

}  // namespace crewd::workbench
