// Which inbox rows make one turn.
#pragma once

#include <vector>

#include "crewd/queue/inbox.hpp"

namespace crewd::agent {

/// Whether a later wake can share the turn that `first` began.
[[nodiscard]] bool can_join(const queue::Wake& first, const queue::Wake& later);

/// From a session's open rows, oldest first: the turn that was under way, or else the next.
[[nodiscard]] std::vector<queue::Item> next_batch(std::vector<queue::Item> open, config::QueueMode mode);

/// From the same rows: those that a running turn, which has `running`, takes in before its next step.
[[nodiscard]] std::vector<queue::Item> steering(std::vector<queue::Item> open, const std::vector<queue::Item>& running,
                                                config::QueueMode mode);

}  // namespace crewd::agent
