// What the gateway does unasked at a start, a reset or a compaction: hooks.internal and compaction.memoryFlush.
#pragma once

#include "crewd/config/senses.hpp"

namespace crewd::config {

struct Habits {
  /// session-memory: how many of a session's last messages are saved at a reset; 0 for none.
  int saved_messages = 0;
  bool runs_boot_file = false;
  bool logs_commands = false;
  /// bootstrap-extra-files: glob patterns within a workspace.
  std::vector<std::string> extra_files;
  bool flushes_memory = false;
  std::optional<ModelChoice> flush_model;
};

}  // namespace crewd::config
