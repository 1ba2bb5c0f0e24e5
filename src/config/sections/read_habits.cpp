// hooks.internal and agents.defaults.compaction.memoryFlush.
#include "crewd/config/habits.hpp"

#include "../sections.hpp"

namespace crewd::config {

void read_habits(const Sources& sources, Snapshot& snapshot) {
  constexpr int usual_saved_messages = 15;
  const Setting internal = sources.openclaw["hooks"]["internal"];
  const Setting entries = internal["entries"];
  const bool all_on = internal.guard("enabled").left_on();
  const auto is_on = [&](const char* name) {
    return entries[name].guard("enabled").left_on() && entries[name] && all_on;
  };
  Habits habits{.runs_boot_file = is_on("boot-md"), .logs_commands = is_on("command-logger")};
  const auto messages = entries["session-memory"]["messages"].integer(1, 4096).value_or(usual_saved_messages);
  if (is_on("session-memory")) habits.saved_messages = static_cast<int>(messages);
  const bool adds_files = is_on("bootstrap-extra-files");
  for (const char* key : {"paths", "patterns", "files"}) {
    auto patterns = entries["bootstrap-extra-files"][key].texts();
    if (adds_files && habits.extra_files.empty()) habits.extra_files = std::move(patterns);
  }
  const Setting flush = sources.openclaw["agents"]["defaults"]["compaction"]["memoryFlush"];
  habits.flushes_memory = flush && flush.guard("enabled").left_on();
  if (const auto model = flush["model"].text()) habits.flush_model = ModelChoice{.name = *model};
  snapshot.habits = std::make_shared<const Habits>(std::move(habits));
}

}  // namespace crewd::config
