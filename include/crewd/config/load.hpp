// Reads openclaw.json and crewd.json, and never writes them. It blocks on files and secret helpers, and is safe on
// any thread. Every secret it meets is passed to remember_secret().
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "crewd/config/snapshot.hpp"

namespace crewd::config {

struct Loaded {
  /// Null when there are errors.
  std::shared_ptr<const Snapshot> snapshot;
  std::vector<Diagnostic> errors;
  /// As Snapshot::files, but known even when loading failed.
  std::vector<std::filesystem::path> files;
  /// The state of each file just before it was read, for a Watcher.
  std::map<std::filesystem::path, std::string> stamps;
  /// OpenClaw's settings that need no counterpart here, and so get no warning.
  std::vector<Source> needless;
};

[[nodiscard]] Loaded load(const Paths& paths, const Environment& environment);

/// As load(), and a good result is also kept in crewd's own folder for load_last_good().
[[nodiscard]] Loaded load_and_keep(const Paths& paths, const Environment& environment);

/// The files as they were at the last good load_and_keep(). Secrets that they refer to are resolved anew.
[[nodiscard]] Loaded load_last_good(const Paths& paths, const Environment& environment);

}  // namespace crewd::config
