#include "descriptors.hpp"

#include <algorithm>

#include <sys/resource.h>

namespace crewd::app {

void allow_many_connections() {
  // The most that macOS always grants.
  constexpr rlim_t wanted = 10'240;
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return;
  limit.rlim_cur = std::min(wanted, limit.rlim_max);
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace crewd::app
