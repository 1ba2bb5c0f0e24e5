#include "crewd/queue/wake_kind.hpp"

#include <algorithm>

namespace crewd::queue {
namespace {

using Join = TurnPolicy::Join;
using Post = TurnPolicy::Post;
using History = TurnPolicy::History;

// Nobody joins a turn whose reply is read as something else: a job's result, a verdict, a lesson, a caller's answer.
// clang-format off
constexpr TurnPolicy turn_policies[] = {
    {WakeKind::message,         "",                Join::messages, Post::reply,            History::unless_fresh, true},
    {WakeKind::reset,           "reset",           Join::nobody,   Post::reply,            History::session,      false},
    {WakeKind::compact,         "compact",         Join::nobody,   Post::reply,            History::session,      false},
    {WakeKind::stop,            "stop",            Join::nobody,   Post::nothing,          History::session,      false},
    {WakeKind::approval,        "approval",        Join::messages, Post::reply,            History::session,      true},
    {WakeKind::command,         "command",         Join::messages, Post::reply,            History::session,      true},
    {WakeKind::handoff,         "handoff",         Join::messages, Post::unless_skipped,   History::session,      true},
    {WakeKind::answer,          "answer",          Join::messages, Post::reply,            History::session,      true},
    {WakeKind::subagent,        "subagent",        Join::nobody,   Post::nothing,          History::session,      true},
    {WakeKind::subagent_report, "subagent-report", Join::messages, Post::reply,            History::session,      true},
    {WakeKind::task_report,     "task.report",     Join::messages, Post::reply,            History::session,      true},
    {WakeKind::task_sent_back,  "task.sent_back",  Join::messages, Post::reply,            History::session,      true},
    {WakeKind::task_reminder,   "task.reminder",   Join::messages, Post::reply,            History::session,      true},
    {WakeKind::review,          "review",          Join::nobody,   Post::reply,            History::session,      false},
    {WakeKind::review_revise,   "review.revise",   Join::messages, Post::reply,            History::session,      true},
    {WakeKind::knowledge,       "knowledge",       Join::nobody,   Post::reply,            History::session,      false},
    {WakeKind::board,           "board",           Join::messages, Post::reply,            History::unless_fresh, true},
    {WakeKind::cron,            "cron",            Join::gives_way, Post::reply,            History::unless_fresh, true},
    {WakeKind::heartbeat,       "heartbeat",       Join::gives_way, Post::unless_all_clear, History::unless_fresh, false},
    {WakeKind::http,            "http",            Join::nobody,   Post::reply,            History::unless_fresh, true},
};
// clang-format on

}  // namespace

const TurnPolicy& policy_of(WakeKind kind) { return *std::ranges::find(turn_policies, kind, &TurnPolicy::kind); }

WakeKind wake_kind_named(std::string_view name) {
  const auto* found = std::ranges::find(turn_policies, name, &TurnPolicy::name);
  return found == std::end(turn_policies) ? WakeKind::message : found->kind;
}

}  // namespace crewd::queue
