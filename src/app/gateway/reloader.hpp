// Keeps the configuration in force in step with the files. Use from the event loop only.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "crewd/base/async.hpp"
#include "crewd/config/watch.hpp"
#include "crewd/terminal/call.hpp"

namespace crewd::app {

class Reloader {
 public:
  /// `trouble` is kept up to date with why the files are not in force.
  Reloader(Clock& clock, const terminal::Call& call, config::Live& config, std::vector<std::string>& trouble)
      : call_(call), config_(config), trouble_(trouble), watcher_(clock) {}

  /// Reloads after each edit since `first` was loaded, and calls `applied` when a new snapshot is in force.
  Task<> run(config::Loaded first, std::function<void()> applied);
  /// Reloads now, even where hot reload is off.
  void ask();

 private:
  Task<> until_asked();
  Task<bool> reload();

  const terminal::Call& call_;
  config::Live& config_;
  std::vector<std::string>& trouble_;
  config::Watcher watcher_;
  bool asked_ = false;
  Signal asking_;
};

/// Logs what a user should know of a configuration that has just come into force.
void log_findings(const config::Snapshot& config);

}  // namespace crewd::app
