#include "crewd/app/memory.hpp"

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

}  // namespace crewd::app
