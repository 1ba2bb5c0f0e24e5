// Status messages in simulated time.
#include <algorithm>

#include "crewd/agent/pauses.hpp"
#include "crewd/agent/usage.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/progress/progress.hpp"
#include "crewd/progress/troubles.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::progress {
namespace {

/// Each agent takes this many steps, a different one each time, and then ends as given.
struct StatusRig : test::CrewRig {
  StatusRig(std::size_t steps, Duration each, const test::Scripted& ending = test::says("The answer.")) {
    openclaw = "{agents: {defaults: {maxConcurrent: 10}}}";
    schemas.insert(schemas.end(), {schema(), crew::tasks_schema(), crew::discussions_schema(),
                                   permissions::ladder_schema(), agent::usage_schema(), agent::pauses_schema()});
    wire = [](test::Process& run) {
      auto& tasks = run.make<crew::Tasks>(run.inbox);
      auto& progress = run.make<Progress>(Progress::Needs{run.config, *run.db, run.history, run.inbox, run.outbox,
                                                          run.timers, run.tree, run.audiences, tasks});
      run.services.observers = {&progress.observer()};
    };
    model.delay = each;
    model.script = [=](const test::Asked& asked) {
      const std::size_t taken = asked.entries.size() / 2;
      return taken < steps ? test::calls("read", fmt::format(R"({{"path":"step-{}"}})", taken)) : ending;
    };
    start();
  }

  [[nodiscard]] std::vector<chat::Post> statuses() const {
    auto posts = chat->attempts;
    std::erase_if(posts, [](const chat::Post& post) { return !post.key.contains("/status:"); });
    return posts;
  }
  [[nodiscard]] std::int64_t rows_left() const {
    return gateway->db->integer("SELECT (SELECT count(*) FROM followed) + (SELECT count(*) FROM timers)");
  }
};

TEST_CASE("one agent's work gets a status message once it has been at its tools for half a minute") {
  const auto [steps, each, is_shown] = GENERATE(table<std::size_t, Duration, bool>({
      {0, 2min, false},
      {2, 14s, false},
      {2, 16s, true},
  }));
  StatusRig rig(steps, each);
  rig.say(test::build_channel, "Please.");
  rig.loop.advance(10min);
  const auto statuses = rig.statuses();
  CHECK(rig.rows_left() == 0);
  REQUIRE(statuses.size() == (is_shown ? 2U : 0U));
  if (!is_shown) return;
  CHECK(statuses.front().text.contains("read step-1"));
  CHECK(statuses.back().text.starts_with("✅ **Done** · 48 s"));
  CHECK(!statuses.back().replaces.empty());
}

TEST_CASE("a status message ends as failed, with the cause") {
  StatusRig rig(3, 20s, std::unexpected(model::Fault{.kind = model::Failure::billing, .message = "No credit."}));
  rig.say(test::build_channel, "Please.");
  rig.loop.advance(10min);
  const chat::Post last = rig.statuses().at(rig.statuses().size() - 1);
  CHECK(last.text.starts_with("❌ **Failed**"));
  CHECK(last.text.contains("No credit."));
  CHECK(last.buttons.empty());
}

TEST_CASE("an account's status messages share one pace, which leaves most of 20 a minute for answers") {
  StatusRig rig(95, 2s);
  for (int each = 0; each < 5; ++each) rig.say(test::build_channel, "Please.");
  rig.loop.advance(1min);
  const std::size_t before = rig.statuses().size();
  rig.loop.advance(2min);
  CHECK(rig.statuses().size() - before >= 10);
  CHECK(rig.statuses().size() - before <= 16);
}

}  // namespace
}  // namespace crewd::progress
