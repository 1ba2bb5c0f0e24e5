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

/// Best first, by title, objective and closeout, in any script. A task need not have every word: rare words count for
/// more, and of equals the later task wins.
[[nodiscard]] std::vector<FoundTask> search_tasks(store::Database& db, std::string_view query, std::size_t limit,
                                                  const TaskCheck& may_see);
/// False for the moments in which a large store is first indexed.
[[nodiscard]] bool are_all_tasks_searched(store::Database& db);

/// The task that the text names with "TID:", as a lesson's source does.
[[nodiscard]] std::optional<std::int64_t> task_cited_in(store::Database& db, std::string_view text);

}  // namespace crewd::crew
