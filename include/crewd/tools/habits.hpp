// OpenClaw's bundled hooks, and its memory flush. Use from the event loop only.
#pragma once

#include "crewd/intake/commands.hpp"
#include "crewd/tools/senses.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::tools {

/// Writes a note into memory/ when a conversation is about to leave its session's context, unless the conversation is
/// too private for a workspace.
class NoteTaker final : public agent::TurnObserver {
 public:
  NoteTaker(Clock& clock, store::Writer& writer, work::Audiences& audiences, Senses& senses)
      : clock_(clock), writer_(writer), audiences_(audiences), senses_(senses) {}

  Task<> before_reset(const agent::Turn& turn) override;
  Task<> before_summary(const agent::Turn& turn, std::string_view prose) override;

 private:
  Task<bool> may_take_notes(const agent::Turn& turn);
  Task<> write_note(const agent::Turn& turn, std::string text);

  Clock& clock_;
  store::Writer& writer_;
  work::Audiences& audiences_;
  Senses& senses_;
};

/// Whether this path within a workspace is named as those notes are. Forgetting rewrites them, as the gateway's own.
[[nodiscard]] bool is_taken_note(const std::filesystem::path& relative);

/// boot-md: gives each workspace's BOOT.md a turn, whose reply is not posted.
Task<> run_boot_files(std::shared_ptr<const config::Snapshot> config, store::Writer& writer, queue::Inbox& inbox);

/// command-logger: adds a line to logs/commands.log for `new`, `reset` and `stop`.
void log_command(const config::Snapshot& config, Time now, const intake::Invocation& command);

}  // namespace crewd::tools
