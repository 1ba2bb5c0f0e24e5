// Finding past and present work by its words. It works while the daemon is stopped.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "crewd/crew/tasks.hpp"

namespace crewd::crew {

struct FoundTask {
  TaskRecord task;
  std::optional<Closeout> closeout;
};

/// Whether the one who asks may see the task.
using TaskCheck = std::function<bool(const TaskRecord&)>;

/// Best first, among the latest 10,000 tasks: by title, objective and closeout, in any script. Rare words count for
/// more, and of equals the later task wins. There is no index, so text that has been forgotten leaves no trace.
[[nodiscard]] std::vector<FoundTask> search_tasks(store::Database& db, std::string_view query, std::size_t limit,
                                                  const TaskCheck& may_see);

}  // namespace crewd::crew
