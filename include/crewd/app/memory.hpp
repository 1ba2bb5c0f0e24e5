// Keeping the process small. Both do nothing where the allocator is not glibc's.
#pragma once

#include "crewd/base/async.hpp"

namespace crewd::app {

/// Worker threads would each reserve a heap of their own. Call it before the first one starts.
void use_one_heap();

/// Hands freed memory back to the system soon after the start and after any activity, and never wakes at rest.
Task<> return_memory_after(Signal& activity, Clock& clock);

}  // namespace crewd::app
