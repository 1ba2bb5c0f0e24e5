#include "crewd/routing/context.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::routing {
namespace {

using config::ContextMode;

/// RE2's `\b` knows only ASCII, and would find "this" in "thisé".
const config::Pattern& usual_cues() {
  static const config::Pattern cues =
      config::Pattern::compile(R"(继续|刚才|上次|这个|那个|前面|再说|延续|)"
                               R"((^|[^\pL\pN_])(follow up|continue|previous|that|this)($|[^\pL\pN_]))")
          .value();
  return cues;
}

}  // namespace

ContextMode context_mode(const config::ContextRouter& router, std::string_view agent, const chat::Conversation& where,
                         Occasion occasion) {
  const auto entry = [](const auto& entries, std::string_view key) {
    const auto found = entries.find(lower(key));
    return found == entries.end() ? config::ContextModes{} : found->second;
  };
  const bool timed = occasion == Occasion::timer;
  for (const config::ContextModes& modes : {entry(router.channels, where.id), entry(router.channels, where.name),
                                            entry(router.agents, agent), router.usual}) {
    if (const auto mode = timed ? modes.timed : modes.conversation) return *mode;
  }
  return timed ? ContextMode::stateless : ContextMode::always;
}

bool has_cue(const config::ContextRouter& router, std::string_view text) {
  if (text.empty()) return false;
  if (!router.cues) return usual_cues().matches(text);
  return std::ranges::any_of(*router.cues, [&](const config::Pattern& cue) { return cue.matches(text); });
}

bool includes_history(const config::ContextRouter& router, const ContextQuery& query) {
  if (query.mode != ContextMode::automatic) return query.mode == ContextMode::always;
  return query.hinted || has_cue(router, query.text);
}

TaskChoice choose_task(const config::ContextRouter& router, const ContextQuery& query,
                       const std::optional<LastTask>& last) {
  const bool with_history = includes_history(router, query);
  if (!query.task.empty()) return {std::string(query.task), TaskReason::explicit_task_id, with_history};
  if (with_history && last && (query.mode == ContextMode::always || last->quiet_for <= router.task_lifetime)) {
    return {last->id, TaskReason::reuse_last_task, with_history};
  }
  return {.with_history = with_history, .becomes_last = query.mode != ContextMode::stateless || !last};
}

}  // namespace crewd::routing
