#include "crewd/base/text.hpp"
#include "crewd/intake/records.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"
#include "test_tool.hpp"

namespace crewd::agent {
namespace {

using test::calls;
using test::cto_channel;
using test::says;

/// Has a tool, `slow`, that takes a minute.
struct SlowCrew : test::CrewRig {
  SlowCrew() {
    wire = [this](test::Process& run) {
      const auto body = [this](const Call&) { return ToolResult{.text = fmt::format("result {}", ++runs)}; };
      run.tools.add(std::make_shared<TestTool>("slow", loop, body, false, 1min));
    };
  }

  /// The first reply makes two calls; every later one is "done".
  void call_twice() {
    model.script = [this](const test::Asked&) {
      if (model.asked.size() > 1) return says("done");
      auto reply = calls("slow");
      reply->entry.calls.push_back({.name = "slow", .arguments = R"({"second": true})"});
      return reply;
    };
  }

  int runs = 0;
};

TEST_CASE_METHOD(SlowCrew, "messages that arrive during a turn follow the queue mode, and none is dropped") {
  struct Row {
    const char* mode;
    int tool_runs;
    std::size_t model_calls;
    std::size_t replies;
  };
  const Row row =
      GENERATE(values<Row>({{"steer", 1, 2, 1}, {"followup", 2, 4, 3}, {"collect", 2, 3, 2}, {"interrupt", 1, 3, 1}}));
  CAPTURE(row.mode);
  openclaw = fmt::format("{{messages: {{queue: {{mode: '{}'}}}}}}", row.mode);
  start();
  call_twice();
  model.delay = 1s;
  const auto root = say(cto_channel, "one");
  loop.advance(10s);
  follow_up(root, "two");
  follow_up(root, "three");
  loop.advance(10min);
  CHECK(runs == row.tool_runs);
  CHECK(model.asked.size() == row.model_calls);
  CHECK(replies_to(root).size() == row.replies);
  for (const char* word : {": one", ": two", ": three"}) CHECK(model.asked.back().all.contains(word));
}

TEST_CASE_METHOD(SlowCrew, "a DM's top level follows the queue mode even where each answer goes under its question") {
  struct Row {
    const char* mode;
    int tool_runs;
    std::size_t own_replies;
  };
  const Row row = GENERATE(values<Row>({{"steer", 0, 0}, {"followup", 2, 1}, {"collect", 2, 1}, {"interrupt", 0, 0}}));
  CAPTURE(row.mode);
  openclaw =
      fmt::format("{{agents: {{entries: {{cos: {{default: true}}}}}}, messages: {{queue: {{mode: '{}'}}}}}}", row.mode);
  start();
  call_twice();
  model.delay = 1s;
  const auto request = say("D0OWNER", "delete everything");
  const auto retraction = say("D0OWNER", "never mind");
  loop.advance(10min);
  CHECK(runs == row.tool_runs);
  CHECK(model.asked.back().fresh.contains("never mind"));
  CHECK(replies_to(request) == Texts{"done"});
  CHECK(replies_to(retraction).size() == row.own_replies);
}

TEST_CASE_METHOD(SlowCrew, "a wake that gives only a channel's id works under the channel's name") {
  start();
  loop.run(gateway->writer.commit([&](store::Transaction& tx) {
    intake::remember_conversation(tx, {.id = "C0NAMED01", .name = "public"});
    const queue::Wake job{
        .key = "job", .agent = "cto", .session = "agent:cto:job", .reply_to = {"default", "C0NAMED01"}};
    gateway->inbox.add(tx, job).value();
  }));
  loop.advance();
  CHECK(model.asked.at(0).fresh.contains("#public"));
}

TEST_CASE_METHOD(SlowCrew, "of over 1,000 calls in one reply none runs, and the notice says why") {
  start();
  model.script = [](const test::Asked&) {
    auto reply = calls("slow");
    reply->entry.calls.resize(1001, {.name = "slow"});
    return reply;
  };
  const auto root = say(cto_channel, "go");
  loop.advance(10min);
  CHECK(runs == 0);
  REQUIRE(replies_to(root).size() == 1);
  CHECK(replies_to(root).front().contains("over 1000 tool calls"));
}

TEST_CASE_METHOD(SlowCrew, "a reply is whole up to 1 MB, and cut off with a notice beyond") {
  constexpr std::size_t limit = std::size_t{1} << 20;
  const std::size_t size = GENERATE_COPY(as<std::size_t>{}, limit, limit + 1);
  start();
  model.script = [size](const test::Asked&) { return says(std::string(size, 'z')); };
  const auto root = say(cto_channel, "go");
  loop.advance(1h);
  const std::string posted = join(replies_to(root), "");
  CHECK(std::ranges::count(posted, 'z') == std::ptrdiff_t{limit});
  const bool has_notice = posted.contains("over the limit of 1 MB");
  CHECK(has_notice == (size > limit));
}

TEST_CASE_METHOD(SlowCrew, "a stop ends the turn with no further call, and the thread goes on") {
  start();
  call_twice();
  const auto root = say(cto_channel, "work");
  follow_up(root, "!stop");
  loop.advance(1h);
  CHECK(model.asked.size() == 1);
  CHECK(runs == 1);
  follow_up(root, "next");
  CHECK(replies_to(root) == Texts{"Stopped.", "done"});
}

TEST_CASE_METHOD(SlowCrew, "a turn's time limit counts no time asleep, and frees the session") {
  openclaw = "{agents: {defaults: {timeoutSeconds: 90}}}";
  start();
  call_twice();
  const auto root = say(cto_channel, "work");
  loop.suspend(8h);
  loop.advance(89s);
  CHECK(replies_to(root).empty());
  loop.advance(2s);
  follow_up(root, "next");
  REQUIRE(replies_to(root).size() == 2);
  CHECK(replies_to(root).front().contains("ran out of time"));
}

TEST_CASE_METHOD(SlowCrew, "a turn that goes round in circles, or on and on, is ended with a notice") {
  crewd = "{limits: {turnSteps: 12}}";
  start();
  const bool same = GENERATE(true, false);
  model.script = [&](const test::Asked&) { return calls("slow", fmt::format(R"({{"n": {}}})", same ? 0 : runs)); };
  const auto root = say(cto_channel, "work");
  loop.advance(1h);
  CHECK(runs == (same ? 5 : 12));
  REQUIRE(replies_to(root).size() == 1);
  CHECK(replies_to(root).front().starts_with("I stopped"));
}

TEST_CASE_METHOD(SlowCrew, "a turn that keeps killing the process is given up, and takes no other with it") {
  start();
  model.delay = 1s;
  const auto poison = say(cto_channel, "poison");
  const auto innocent = say(test::build_channel, "innocent");
  int restarts = 0;
  // The process dies whenever the poisoned turn is waiting for its model.
  for (; replies_to(poison).empty() && restarts < 20; ++restarts) start();
  loop.advance(1min);
  CHECK(restarts == 6);
  CHECK(replies_to(poison).front().contains("given it up"));
  CHECK(replies_to(innocent) == Texts{"ok"});
}

TEST_CASE_METHOD(SlowCrew, "orderly restarts count against no turn") {
  start();
  model.delay = 1min;
  const auto root = say(cto_channel, "work");
  for (int restarts = 0; restarts < 10; ++restarts) {
    loop.run(gateway->runner.drain(3s));
    start();
  }
  loop.advance(1min);
  CHECK(replies_to(root) == Texts{"ok"});
}

TEST_CASE_METHOD(SlowCrew, "what the model refuses is mended once, and the repair is stored") {
  start();
  model.script = [](const test::Asked& asked) -> test::Scripted {
    if (asked.all.contains("forbidden")) return std::unexpected(model::Fault{model::Failure::rejected, "Refused."});
    if (asked.entries.size() > 1 && !asked.entries[1].replay.empty())
      return std::unexpected(model::Fault{model::Failure::bad_replay});
    auto reply = says("ok");
    reply->entry.replay = "[]";
    return reply;
  };
  const auto root = say(cto_channel, "one");
  follow_up(root, "two");
  follow_up(root, "forbidden");
  follow_up(root, "three");
  start();
  const std::size_t before = model.asked.size();
  follow_up(root, "four");
  CHECK(model.asked.size() == before + 1);
  CHECK(replies_to(root) == Texts{"ok", "ok", "Refused.", "ok", "ok"});
}

TEST_CASE_METHOD(SlowCrew, "a reset by command forgets the thread, and a nightly one starts from it") {
  openclaw = "{session: {reset: {mode: 'daily', atHour: 4}}}";
  start();
  const auto root = say(cto_channel, "the root");
  follow_up(root, "!new and then this");
  CHECK(model.asked.back().all.contains("and then this"));
  CHECK_FALSE(model.asked.back().all.contains("the root"));
  loop.suspend(24h);
  follow_up(root, "tomorrow");
  CHECK(model.asked.back().entries.size() == 1);
  CHECK(model.asked.back().all.contains("the root"));
}

}  // namespace
}  // namespace crewd::agent
