#include <array>
#include <stdexcept>

#include "crewd/intake/records.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::intake {
namespace {

using test::cto_channel;

struct Outage : test::CrewRig {
  [[nodiscard]] std::string reason_for(const chat::Message& message) const {
    const auto found = decisions_on(*gateway->db, message.conversation.id, message.id);
    return found.empty() ? "" : found.front().reason;
  }
};

TEST_CASE_METHOD(Outage, "a first start answers nothing old, but sees it when called into its thread") {
  const auto old = say(cto_channel, "from before");
  loop.advance(1s);
  start();
  CHECK(model.asked.empty());
  follow_up(old, "now");
  REQUIRE(model.asked.size() == 1);
  CHECK(model.asked.back().all.contains("from before"));
}

TEST_CASE_METHOD(Outage, "a live reply waits for its thread's backlog and shares its turn; a live root does not wait") {
  openclaw = "{messages: {queue: {mode: 'followup'}}}";
  start();
  stop();
  const auto request = say(cto_channel, "deploy it");
  chat->scan_time = 1min;
  start();
  follow_up(request, "never mind");
  const auto root = say(cto_channel, "something else");
  CHECK(replies_to(root).size() == 1);
  loop.advance(2min);
  REQUIRE(model.asked.size() == 2);
  const std::string& seen = model.asked.front().fresh;
  CHECK(seen.find("deploy it") < seen.find("never mind"));
  CHECK(seen.contains("never mind"));
}

TEST_CASE_METHOD(Outage, "missed DMs share a turn even where each answer goes under its question") {
  const std::string mode = GENERATE("steer", "followup");
  openclaw =
      fmt::format("{{agents: {{entries: {{cos: {{default: true}}}}}}, messages: {{queue: {{mode: '{}'}}}}}}", mode);
  start();
  stop();
  const auto request = say("D0OWNER", "delete everything");
  say("D0OWNER", "never mind");
  start();
  REQUIRE(model.asked.size() == 1);
  CHECK(model.asked.front().fresh.contains("delete everything"));
  CHECK(model.asked.front().fresh.contains("never mind"));
  CHECK(replies_to(request).size() == 1);

  model.delay = 1s;
  const std::array live{say("D0OWNER", "one"), say("D0OWNER", "two"), say("D0OWNER", "three")};
  loop.advance(1min);
  for (const chat::Message& message : live) CHECK(replies_to(message).size() == 1);
}

TEST_CASE_METHOD(Outage, "catching up reads where the bot has been talking, then DMs, then by the latest message") {
  openclaw = "{agents: {entries: {cos: {default: true}}}}";
  say(test::ops_channel, "before the first start");
  loop.advance(1s);
  start();
  say(cto_channel, "answered");
  model.delay = 1h;
  say(test::know_channel, "unanswered");
  say(test::build_channel, "unanswered, and later");
  stop();
  const std::array missed{say(cto_channel, "1"), say("D0OWNER", "2"), say(test::build_channel, "3"),
                          say(test::know_channel, "4"), say(test::ops_channel, "5")};
  chat->scan_time = 1min;
  start();
  for (const chat::Message& message : missed) {
    CAPTURE(message.text);
    CHECK(reason_for(message).empty());
    loop.advance(1min);
    CHECK_FALSE(reason_for(message).empty());
  }
}

TEST_CASE_METHOD(Outage, "a lane that one channel frees goes to another whose only lane is stuck") {
  start();
  const Duration until = loop.awake() + 30s;
  chat->fault_before = [&](const chat::Post& post) -> std::optional<chat::Fault> {
    if (post.to.conversation == cto_channel && loop.awake() < until) return chat::Fault{.retry_after = 30s};
    if (post.text == "stuck") return chat::Fault{.retry_after = 1h};
    return std::nullopt;
  };
  model.script = [](const test::Asked& asked) { return test::says(asked.fresh.ends_with("stuck") ? "stuck" : "ok"); };
  for (int thread = 0; thread < 40; ++thread) say(cto_channel, "crowding");
  say(test::build_channel, "stuck");
  const auto behind = say(test::build_channel, "behind it");
  loop.advance(1min);
  CHECK(replies_to(behind).size() == 1);
}

TEST_CASE_METHOD(Outage, "a delivery that throws makes only the posts so far uncertain") {
  start();
  chat->fault_after = [&](const chat::Post&) -> std::optional<chat::Fault> {
    if (chat->attempts.size() == 1) throw std::runtime_error("a bug");
    return std::nullopt;
  };
  const auto first = say(cto_channel, "first");
  loop.advance(1min);
  CHECK(replies_to(first).size() == 1);
  CHECK(chat->attempts.back().uncertain);
  say(cto_channel, "second");
  CHECK_FALSE(chat->attempts.back().uncertain);
}

TEST_CASE_METHOD(Outage, "what is too old is named, and what another gateway answered is left alone") {
  start();
  stop();
  const auto stale = say(cto_channel, "stale");
  const auto answered = say(cto_channel, "answered");
  chat->add(cto_channel, answered.id, {test::FakeChat::bot, "BBOT"}, "by the other gateway");
  loop.suspend(25h);
  const auto recent = say(cto_channel, "recent");
  start();
  CHECK(reason_for(stale) == "too_old");
  CHECK(replies_to(stale).at(0).contains("missed"));
  CHECK(reason_for(answered) == "already_answered");
  CHECK(replies_to(answered).size() == 1);
  CHECK(replies_to(recent) == std::vector<std::string>{"ok"});
}

TEST_CASE_METHOD(Outage, "after a sleep, timers wait for catch-up and deadlines lose no time") {
  std::vector<std::string> fired;
  wire = [&](test::Process& run) {
    run.timers.on("test", [&](store::Transaction&, const queue::Timer& timer) { fired.push_back(timer.key); });
  };
  start();
  loop.run(gateway->writer.commit([&](store::Transaction& tx) {
    gateway->timers.set(tx, {.kind = "test", .key = "appointment", .due = tx.now() + 1h});
    gateway->timers.set(tx, {.kind = "test", .key = "deadline", .due = tx.now() + 1h, .deadline = true});
  }));
  const auto missed = chat->add(cto_channel, "", {test::owner}, "while asleep");
  chat->scan_time = 1min;
  loop.suspend(8h);
  loop.advance(50s);
  CHECK(fired.empty());
  loop.advance(30s);
  CHECK(replies_to(missed).size() == 1);
  CHECK(fired == std::vector<std::string>{"appointment"});
  loop.advance(1h);
  CHECK(fired == std::vector<std::string>{"appointment", "deadline"});
}

TEST_CASE_METHOD(Outage, "a failed post keeps its thread's order, and a parked one blocks nothing") {
  start();
  model.script = [](const test::Asked& asked) { return test::says(asked.fresh.substr(asked.fresh.rfind(' ') + 1)); };
  const Duration until = loop.awake() + 30s;
  chat->fault_before = [&](const chat::Post& post) -> std::optional<chat::Fault> {
    if (post.text == "refused") return chat::Fault{.kind = chat::Fault::Kind::permanent, .message = "is_archived"};
    if (post.text == "first" && loop.awake() < until) return chat::Fault{.retry_after = 30s};
    return std::nullopt;
  };
  const auto root = say(cto_channel, "first");
  follow_up(root, "refused");
  follow_up(root, "last");
  CHECK(replies_to(say(cto_channel, "other")).size() == 1);
  loop.advance(29s);
  CHECK(chat->attempts.size() == 2);
  loop.advance(1s);
  CHECK(replies_to(root) == std::vector<std::string>{"first", "last"});
  CHECK(gateway->outbox.parked(10).at(0).error == "is_archived");
}

}  // namespace
}  // namespace crewd::intake
