// A command that succeeds only where the sandbox works. It is confined just as an agent's commands are.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "crewd/base/files.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::workbench {

/// Removes its folder, with all that is in it.
struct TrialFolder {
  explicit TrialFolder(fs::path made) : path(std::move(made)) {}
  ~TrialFolder();
  TrialFolder(const TrialFolder&) = delete;
  TrialFolder& operator=(const TrialFolder&) = delete;

  fs::path path;
};

struct SandboxTrial {
  /// Prints "ready" last when all is well. Otherwise it says what went wrong, and ends with a code above 0.
  std::vector<std::string> command;
  std::unique_ptr<TrialFolder> folder;
};

/// Reads and writes the workspace of a made-up home, and checks that the state around it is hidden. Its files go in
/// `parent`, or the system's temporary folder. Blocks.
[[nodiscard]] Result<SandboxTrial> sandbox_trial(const fs::path& parent = {});

/// Reads `file` in a real workspace, and changes nothing there. Blocks.
[[nodiscard]] Result<SandboxTrial> workspace_trial(const config::Snapshot& config, const fs::path& workspace,
                                                   const fs::path& file);

/// What to do when a trial fails.
[[nodiscard]] std::string sandbox_repair();

}  // namespace crewd::workbench
