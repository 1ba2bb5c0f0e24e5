// The process's memory and its limit on open files. The first two do nothing where the allocator is not glibc's.
#pragma once

#include "crewd/base/async.hpp"

namespace crewd::app {

/// Worker threads would each reserve a heap of their own. Call it before the first one starts.
void use_one_heap();

/// Hands freed memory back to the system soon after the start and after any activity, and never wakes at rest.
Task<> return_memory_after(Signal& activity, Clock& clock);

/// Each turn that waits on a model holds a connection, and a service starts with room for only 1,024, or 256 on macOS.
/// Raises that to 10,240, as far as the hard limit allows. Children inherit it.
void allow_many_connections();

}  // namespace crewd::app
