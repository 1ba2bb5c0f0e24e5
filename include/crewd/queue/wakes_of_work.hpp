// The inbox by piece of work, for showing what has been done.
#pragma once

#include "crewd/queue/inbox.hpp"

namespace crewd::queue {

/// Open or finished, oldest first.
[[nodiscard]] std::vector<Item> wakes_of(store::Database& db, std::int64_t work);

}  // namespace crewd::queue
