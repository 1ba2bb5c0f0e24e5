// The kinds of wake, and what each means for its turn. The table is in wake_kind.cpp.
#pragma once

#include <string_view>

namespace crewd::queue {

enum class WakeKind {
  message,  ///< What a person or a colleague says, a delegation included. Only this kind joins another's turn.
  reset,
  compact,
  stop,      ///< Gives a session that was only waiting a turn to end.
  approval,  ///< A decision on a card. `data` is the approval's id.
  command,   ///< A background command has ended.
  handoff,   ///< What `sessions_send` delivers.
  answer,    ///< The reply to that, on its way back.
  subagent,  ///< A sub-agent's task.
  subagent_report,
  task_report,
  task_sent_back,
  task_reminder,
  review,
  review_revise,
  knowledge,  ///< A closeout for the knowledge officer. `data` is its id.
  board,
  cron,
  heartbeat,
  http
};

struct TurnPolicy {
  /// With `gives_way` nobody joins, and the turn is set aside for a person's message.
  enum class Join { messages, nobody, gives_way };
  /// The reply is dropped for HEARTBEAT_OK with `unless_all_clear`, and for ANNOUNCE_SKIP with `unless_skipped`.
  enum class Post { reply, unless_all_clear, unless_skipped, nothing };
  /// With `unless_fresh`, whoever makes the wake may withhold the session's earlier turns, by Wake::fresh.
  enum class History { session, unless_fresh };

  WakeKind kind;
  std::string_view name;  ///< As stored, so it never changes.
  Join join;
  Post post;
  History history;
  bool recalls_lessons;
};

[[nodiscard]] const TurnPolicy& policy_of(WakeKind kind);
/// A name that is not known is a message's.
[[nodiscard]] WakeKind wake_kind_named(std::string_view name);

}  // namespace crewd::queue
