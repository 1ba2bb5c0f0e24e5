#include "crewd/app/process.hpp"

#include <algorithm>

#include <sys/resource.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace crewd::app {

void use_one_heap() {
#ifdef __GLIBC__
  ::mallopt(M_ARENA_MAX, 1);
#endif
}

Task<> return_memory_after(Signal& activity, Clock& clock) {
  for (;;) {
    co_await clock.sleep(1s);
#ifdef __GLIBC__
    ::malloc_trim(0);
#endif
    co_await activity.wait();
  }
}

void allow_many_connections() {
  // The most that macOS always grants.
  constexpr rlim_t wanted = 10'240;
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return;
  limit.rlim_cur = std::min(wanted, limit.rlim_max);
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace crewd::app
