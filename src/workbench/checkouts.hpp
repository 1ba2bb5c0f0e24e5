// Checkouts: keeps two tasks from working in one checkout of a repository. The first has it for as long as its work
// there is unfinished, and the next is given a git worktree in its own folder. Use from the event loop only.
#pragma once

#include <vector>

#include "command_line.hpp"
#include "shell.hpp"

namespace crewd::workbench {

/// Where a line works: its own directory, unless it leaves that first, and those of `cd` and `git -C`.
[[nodiscard]] std::vector<fs::path> places_of(const CommandLine& line, fs::path directory,
                                              const permissions::Boundary& boundary);

class Checkouts {
 public:
  Checkouts(Clock& clock, store::Writer& writer, const queue::Inbox& inbox, Egress& egress, Shell& shell)
      : clock_(clock), writer_(writer), inbox_(inbox), egress_(egress), shell_(shell) {}

  /// The error names the worktree. A task that has one and still comes here has chosen to, and is let in.
  Task<Result<>> enter(const agent::Call& call, const permissions::Boundary& boundary, std::vector<fs::path> places);

 private:
  Task<Result<>> enter_repository(const agent::Call& call, const permissions::Boundary& boundary, fs::path repository);

  Clock& clock_;
  store::Writer& writer_;
  const queue::Inbox& inbox_;
  Egress& egress_;
  Shell& shell_;
};

}  // namespace crewd::workbench
