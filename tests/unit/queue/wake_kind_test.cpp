#include "crewd/queue/wake_kind.hpp"

#include <set>

#include "support/catch.hpp"

namespace crewd::queue {

TEST_CASE("every kind of wake has one row, under the name that releases have stored") {
  std::set<std::string_view> names;
  for (int number = 0; number <= static_cast<int>(WakeKind::http); ++number) {
    const auto kind = static_cast<WakeKind>(number);
    CHECK(wake_kind_named(policy_of(kind).name) == kind);
    names.insert(policy_of(kind).name);
  }
  for (const char* stored : {"", "reset", "compact", "approval", "command", "handoff", "answer", "subagent",
                             "subagent-report", "task.report", "task.sent_back", "task.reminder", "review",
                             "review.revise", "knowledge", "board", "cron", "heartbeat", "http"}) {
    CAPTURE(stored);
    CHECK(names.contains(stored));
  }
}

}  // namespace crewd::queue
