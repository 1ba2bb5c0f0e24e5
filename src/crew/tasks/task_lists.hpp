// Each agent's TASKS.md shows its open tasks, in a block of its own. The rest of the file is the agent's, and keeps
// its bytes. Use from the event loop only.
#pragma once

#include <set>
#include <span>
#include <string>

#include "crewd/agent/runner.hpp"
#include "crewd/crew/tasks.hpp"

namespace crewd::crew {

/// The file with the agent's block replaced, added at the end, or, when there are no tasks, removed.
[[nodiscard]] std::string with_task_list(std::string_view file, std::string_view agent,
                                         std::span<const TaskRecord> tasks, std::size_t withheld = 0);

class TaskLists {
 public:
  TaskLists(Scope& scope, Clock& clock, store::Writer& writer, const config::Live& config, const agent::Runner& runner,
            work::Audiences& audiences)
      : scope_(scope), clock_(clock), writer_(writer), config_(config), runner_(runner), audiences_(audiences) {}

  /// Brings the file up to date soon.
  void refresh(const std::string& agent);
  /// For a start, since a crash may have come between a commit and its file.
  void refresh_all();

 private:
  Task<> keep_fresh(std::string agent);
  [[nodiscard]] bool is_working(std::string_view agent) const;

  Scope& scope_;
  Clock& clock_;
  store::Writer& writer_;
  const config::Live& config_;
  const agent::Runner& runner_;
  work::Audiences& audiences_;
  std::set<std::string> stale_;
  std::set<std::string> refreshing_;
};

}  // namespace crewd::crew
