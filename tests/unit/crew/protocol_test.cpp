// The protocol in simulated time: reminders, deadlines, silence and reviews.
#include "crewd/crew/protocol.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "crewd/agent/usage.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/permissions/approvals.hpp"

#include "crew/tasks/task_lists.hpp"
#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::crew {
namespace {

constexpr const char* card_of_a = "TASK CARD\ntype: A\nobjective: Add the index";
constexpr const char* card_of_p = "TASK CARD\ntype: P\nobjective: Move the archive";
constexpr const char* first_checkpoint = "CHECKPOINT P | Move the archive | Progress: 10%\nCompleted: the plan";
constexpr const char* system_closeout =
    "CLOSEOUT S | Rotate keys\nWhat was done: rotated\nRollback: restore\nSignal: 0";

test::Scripted delegates(std::string_view more = "") {
  return test::calls("delegate",
                     fmt::format(R"({{"to":"builder","title":"t","objective":"o","doneWhen":"d"{}}})", more));
}

/// Each agent says its lines in order, and then nothing.
struct ProtocolRig : test::CrewRig {
  ProtocolRig() {
    schemas.insert(schemas.end(), {tasks_schema(), discussions_schema(), permissions::ladder_schema(),
                                   tools::messaging_schema(), agent::usage_schema()});
    wire = [this](test::Process& run) {
      tasks = &run.make<Tasks>(run.inbox);
      auto& protocol = run.make<Protocol>(Protocol::Needs{run.scope, run.clock, run.config, run.writer, run.history,
                                                          run.inbox, run.outbox, run.tree, run.audiences, run.timers,
                                                          run.intake, run.runner, run.tools, *tasks});
      run.services.observers = {&protocol.observer()};
    };
    model.script = [this](const test::Asked& asked) {
      for (auto& [agent, left] : lines) {
        if (!asked.is(agent) || left.empty()) continue;
        const test::Scripted next = left.front();
        left.pop_front();
        return next;
      }
      return test::says("NO_REPLY");
    };
    start();
  }

  chat::Message builder_says(std::string text) {
    lines["builder"].push_back(test::says(std::move(text)));
    return say(test::build_channel, "Please.");
  }
  [[nodiscard]] TaskRecord task_of(std::string agent) const {
    return list_tasks(*gateway->db, {std::move(agent)}).at(0);
  }
  [[nodiscard]] auto turns_of(std::string_view agent) const {
    return std::ranges::count_if(model.asked, [&](const test::Asked& asked) { return asked.is(agent); });
  }
  [[nodiscard]] bool was_told(std::string_view words) const { return model.asked.back().fresh.contains(words); }
  Result<> rule(const Ruling& ruling) {
    Result<> result;
    const auto id = task_of("builder").id;
    loop.run(gateway->writer.commit([&](store::Transaction& tx) { result = tasks->record_review(tx, id, ruling); }));
    loop.advance();
    return result;
  }

  std::map<std::string, std::deque<test::Scripted>> lines;
  Tasks* tasks = nullptr;
};

}  // namespace

TEST_CASE_METHOD(ProtocolRig, "a quiet A task is reminded twice, across a restart, and then stalls") {
  const auto root = builder_says(card_of_a);
  loop.advance(10min - 1s);
  CHECK(turns_of("builder") == 1);
  loop.advance(1s);
  CHECK(turns_of("builder") == 2);
  CHECK(was_told("owes a closeout"));
  start();
  loop.advance(72h);
  CHECK(turns_of("builder") == 3);
  CHECK(stalled_tasks(*gateway->db, 10).size() == 1);

  follow_up(root, "How is it going?");
  CHECK(task_of("builder").state == TaskState::open);
}

TEST_CASE_METHOD(ProtocolRig, "a task that owes nothing now, or waits for a person, is left alone") {
  builder_says(GENERATE(as<std::string>{}, "A plain answer.", fmt::format("{}\n\nWhich table?", card_of_a),
                        fmt::format("{}\nWAIT: for access", card_of_a), first_checkpoint,
                        "CLOSEOUT A | Done | 20270105"));
  loop.advance(72h);
  CHECK(turns_of("builder") == 1);
}

TEST_CASE_METHOD(ProtocolRig, "a project is asked for a checkpoint after a day of work") {
  builder_says(card_of_p);
  lines["builder"] = {test::says(first_checkpoint)};
  loop.advance(24h - 1s);
  CHECK(turns_of("builder") == 1);
  loop.advance(72h);
  CHECK(turns_of("builder") == 2);
  CHECK(was_told("owes a checkpoint"));
  CHECK(task_of("builder").state == TaskState::open);
}

TEST_CASE_METHOD(ProtocolRig, "and after twenty turns, with no turn of its own") {
  const auto root = builder_says(first_checkpoint);
  for (int turn = 0; turn < 20; ++turn) follow_up(root, "Go on.");
  CHECK_FALSE(was_told("checkpoint is due"));
  follow_up(root, "Go on.");
  CHECK(was_told("checkpoint is due"));
  CHECK(turns_of("builder") == 22);
}

TEST_CASE_METHOD(ProtocolRig, "the last checkpoint briefs a compaction") {
  builder_says(first_checkpoint);
  const agent::Turn turn{gateway->config.get(), {.key = task_of("builder").session}};
  CHECK(gateway->services.observers.back()->briefing(turn) == first_checkpoint);
}

TEST_CASE_METHOD(ProtocolRig, "a delegator is not reminded while it waits, and hears once of a missed deadline") {
  lines["cto"] = {delegates(R"(,"type":"P","deadlineMinutes":90)"), test::says(card_of_a)};
  say(test::cto_channel, "Please.");
  loop.advance(89min);
  CHECK(turns_of("cto") == 2);
  lines["cto"] = {test::says("Shall we wait longer?")};
  loop.advance(72h);
  CHECK(turns_of("cto") == 3);
  CHECK(was_told("missed its deadline"));
}

TEST_CASE_METHOD(ProtocolRig, "a delegate that never closes out wakes its delegator once") {
  lines["cto"] = {delegates()};
  say(test::cto_channel, "Please.");
  loop.advance(72h);
  CHECK(turns_of("builder") == 3);
  CHECK(turns_of("cto") == 3);
  CHECK(was_told("builder has stalled"));
}

TEST_CASE_METHOD(ProtocolRig, "an S task closes only on another's approval") {
  builder_says(system_closeout);
  loop.advance(72h);
  REQUIRE(task_of("builder").state == TaskState::in_review);
  CHECK_FALSE(rule({.accepted = true, .reviewer = "builder"}));

  lines["builder"] = {test::says(system_closeout)};
  CHECK(rule({.accepted = false, .reviewer = "ops", .text = "The old key still works."}));
  CHECK(was_told("The old key still works."));
  CHECK(count_closeouts(*gateway->db) == 2);
  CHECK(rule({.accepted = true, .reviewer = "ops"}));
  CHECK(task_of("builder").state == TaskState::closed);
  CHECK_FALSE(rule({.accepted = false, .reviewer = "ops"}));
}

TEST_CASE_METHOD(ProtocolRig, "a worker that takes too long has the person called once, and its answer carries on") {
  lines["cto"] = {test::says("DISCUSSION SPEC\nGoal: Pick one\n\n@builder which?"),
                  test::says("DISCUSSION_CLOSE\nConsensus: this")};
  lines["builder"] = {test::says("This one.")};
  model.delay = 40min;
  const auto root = say(test::cto_channel, "Discuss it.");
  loop.advance(69min);
  CHECK(paused_discussions(*gateway->db, 10).empty());
  loop.advance(2min);
  model.delay = {};
  REQUIRE(paused_discussions(*gateway->db, 10).size() == 1);
  CHECK(replies_to(root).back().starts_with(fmt::format("<@{}>", test::owner)));
  loop.advance(72h);
  CHECK(replies_to(root).size() == 4);
  CHECK(list_discussions(*gateway->db, 1).at(0).halt == Halt::criteria_met);
}

TEST_CASE_METHOD(ProtocolRig, "a long discussion outlasts the limits on hops and bot turns") {
  lines["cto"] = {40, test::says("@builder more?")};
  lines["cto"].push_front(test::says("DISCUSSION SPEC\nGoal: Pick one\nMax rounds: 30\n\n@builder which?"));
  lines["builder"] = {40, test::says("This one.")};
  say(test::cto_channel, "Discuss it.");
  CHECK(turns_of("builder") == 30);
  CHECK(paused_discussions(*gateway->db, 1).at(0).halt == Halt::round_limit);
}

TEST_CASE_METHOD(ProtocolRig, "the two tools fit their share of every request") {
  const agent::Turn turn{gateway->config.get()};
  std::size_t bytes = 0;
  for (const auto& tool : loop.run(gateway->tools.for_turn(turn))) {
    bytes += tool->spec().name.size() + tool->spec().description.size() + tool->spec().parameters.size();
  }
  CHECK(bytes > 0);
  CHECK(bytes <= 1700);
}

TEST_CASE("the block in TASKS.md is replaced, and nothing else is") {
  const std::vector<TaskRecord> tasks{
      {.tid = "t-1", .type = TaskType::artifact, .title = "a | b\n<!-- crewd: end -->"}};
  const std::string own =
      GENERATE("", "# Mine\n\n", "# Mine\r\n\r\n", "<!-- crewd: tasks of cto -->\nIts end is gone.\n\n");
  const std::string shown = with_task_list(own, "cto", tasks) + "Added later.";
  CHECK(shown.starts_with(own));
  CHECK(with_task_list(shown, "cto", tasks) == shown);
  CHECK(with_task_list(shown, "cto", {}) == own + "Added later.");
}

}  // namespace crewd::crew
