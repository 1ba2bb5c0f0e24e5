// The Context Router: which task a message belongs to, and whether its turn is shown that task's history.
// Pure functions.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crewd/base/enum_names.hpp"
#include "crewd/chat/message.hpp"
#include "crewd/config/context.hpp"

namespace crewd::routing {

enum class Occasion { conversation, timer };

/// The channel's setting, else the agent's, else the crew's, else `always` for a conversation and `stateless` for a
/// timer.
[[nodiscard]] config::ContextMode context_mode(const config::ContextRouter& router, std::string_view agent,
                                               const chat::Conversation& where, Occasion occasion);

/// Whether the text refers to something said before.
[[nodiscard]] bool has_cue(const config::ContextRouter& router, std::string_view text);

struct ContextQuery {
  config::ContextMode mode = config::ContextMode::always;
  std::string_view text;
  bool hinted = false;    ///< The caller says that the text continues something, whatever its words.
  std::string_view task;  ///< Empty when the caller names none.
};

[[nodiscard]] bool includes_history(const config::ContextRouter& router, const ContextQuery& query);

/// A thread's latest task.
struct LastTask {
  std::string id;
  Duration quiet_for{};
};

BOOST_DEFINE_ENUM_CLASS(TaskReason, explicit_task_id, reuse_last_task, new_task)
using crewd::name;

struct TaskChoice {
  std::string task;  ///< Empty for a new one.
  TaskReason reason = TaskReason::new_task;
  bool with_history = false;
  bool becomes_last = true;  ///< False for a question on the side.
  bool operator==(const TaskChoice&) const = default;
};

[[nodiscard]] TaskChoice choose_task(const config::ContextRouter& router, const ContextQuery& query,
                                     const std::optional<LastTask>& last);

}  // namespace crewd::routing
