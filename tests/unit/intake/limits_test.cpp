// The limits on a message's way through the queues that take too long for a scenario.
#include "crewd/intake/pairing.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::intake {
namespace {

struct Bounded : test::CrewRig {
  template <class Change>
  void commit(Change change) {
    loop.run(gateway->writer.commit(change));
  }

  [[nodiscard]] static queue::Wake wake(const std::string& key) {
    return {.key = key, .agent = "cto", .session = "agent:cto:main", .text = key};
  }
};

TEST_CASE_METHOD(Bounded, "a post is tried for 72 hours, and then parked") {
  const auto [outage, delivered] = GENERATE(table<Duration, bool>({{72h - 1min, true}, {72h + 1min, false}}));
  start();
  chat->fault_before = [](const chat::Post&) {
    return chat::Fault{.kind = chat::Fault::Kind::transient, .message = "ratelimited", .retry_after = 1min};
  };
  const auto question = say(test::cto_channel, "hello");
  loop.advance(outage);
  chat->fault_before = nullptr;
  loop.advance(1h);
  CHECK(replies_to(question).size() == (delivered ? 1 : 0));
  CHECK(gateway->sender.idle());
  CHECK(replies_to(follow_up(question, "again")).size() == (delivered ? 2 : 1));
}

TEST_CASE_METHOD(Bounded, "a post waits 72 hours for an account that has been removed") {
  const auto [absence, delivered] = GENERATE(table<Duration, bool>({{72h - 1min, true}, {72h + 1min, false}}));
  start();
  model.delay = 1s;
  const auto question = say(test::cto_channel, "hello");
  gateway->channels.all.clear();
  loop.advance(absence);
  gateway->channels.all["default"] = chat;
  loop.advance(1min);
  CHECK(replies_to(question).size() == (delivered ? 1 : 0));
  CHECK(gateway->outbox.parked(1).empty() == delivered);
}

TEST_CASE_METHOD(Bounded, "history takes about 2,000 entries from turns that ran without it") {
  const auto [entries, from] = GENERATE(table<int, int>({{2000, 0}, {2001, 0}, {2002, 2}, {3001, 1000}}));
  start();
  agent::Session session{.key = "agent:cto:main", .agent = "cto", .shelved = agent::SavedContext{0, "summary"}};
  commit([&](store::Transaction& tx) {
    session.id = agent::save_session(tx, session);
    for (int position = 0; position < entries; ++position) {
      const auto role = position % 2 == 0 ? model::Role::user : model::Role::assistant;
      agent::save_line(tx, session.id, {.position = position, .entry = {.role = role}});
    }
  });
  const agent::SavedContext history = agent::history_of(*gateway->db, session);
  CHECK(history.from == from);
  CHECK(history.summary == "summary");
}

TEST_CASE_METHOD(Bounded, "a turn may take 48 hours") {
  const auto [taken, answered] = GENERATE(table<Duration, bool>({{48h - 1s, true}, {48h + 1s, false}}));
  start();
  model.delay = taken;
  const auto question = say(test::cto_channel, "hello");
  loop.advance(49h);
  CHECK((replies_to(question).at(0) == "ok") == answered);
}

TEST_CASE_METHOD(Bounded, "a turn that may be what kills the process runs alone for 30 s at most") {
  start();
  model.delay = 1h;
  say(test::cto_channel, "suspect");
  for (int crashes = 0; crashes < 3; ++crashes) start();
  say(test::build_channel, "another");
  loop.advance(29s);
  CHECK(model.asked.back().is("cto"));
  loop.advance(1s);
  CHECK(model.asked.back().is("builder"));
}

TEST_CASE_METHOD(Bounded, "an outside bot that floods a channel is heard again after a quiet minute") {
  openclaw = "{channels: {slack: {allowBots: true}}}";
  start();
  const auto is_heard = [&] {
    const auto message = chat->add(test::cto_channel, "", {"UOTHER", "BOTHER"}, "news");
    REQUIRE(loop.run(gateway->intake.receive(message)));
    loop.advance(10ms);
    return !replies_to(message).empty();
  };
  for (int count = 1; count <= 21; ++count) CHECK(is_heard() == (count <= 20));
  loop.advance(59s);
  CHECK_FALSE(is_heard());
  loop.advance(61s);
  CHECK(is_heard());
}

TEST_CASE_METHOD(Bounded, "a chain of wakes ends after 32") {
  const auto [hops, admitted] = GENERATE(table<int, bool>({{32, true}, {33, false}, {1000, false}}));
  start();
  queue::Wake next = wake("next");
  next.hops = hops;
  const Result<> verdict = gateway->inbox.admits(next);
  REQUIRE(verdict.has_value() == admitted);
  if (!admitted) CHECK(verdict.error().message.contains("limits.hops"));
}

TEST_CASE_METHOD(Bounded, "a turn takes waiting messages until it has 4 MB of them, and the next takes the rest") {
  openclaw = "{agents: {defaults: {compaction: {enabled: false}}}}";
  start();
  commit([&](store::Transaction& tx) {
    for (const std::string key : {"first", "second", "third"}) {
      queue::Wake large = wake(key);
      large.text.resize(std::size_t{2} << 20, '.');
      REQUIRE(gateway->inbox.add(tx, large));
    }
  });
  loop.advance();
  REQUIRE(model.asked.size() == 2);
  CHECK((model.asked[0].fresh.contains("second") && !model.asked[0].fresh.contains("third")));
  CHECK(model.asked[1].fresh.contains("third"));
}

TEST_CASE_METHOD(Bounded, "a pairing code lasts an hour") {
  const auto [age, works] = GENERATE(table<Duration, bool>({{1h - 1s, true}, {1h, false}}));
  start();
  std::string code;
  commit([&](store::Transaction& tx) { code = request_pairing(tx, "default", "U1"); });
  loop.suspend(age);
  bool approved = false;
  commit([&](store::Transaction& tx) { approved = approve_pairing(tx, code).has_value(); });
  CHECK(approved == works);
}

TEST_CASE_METHOD(Bounded, "timers wait five minutes at most for catch-up") {
  bool fired = false;
  wire = [&](test::Process& run) { run.timers.on("test", [&](auto&, auto&) { fired = true; }); };
  start();
  commit([&](store::Transaction& tx) { gateway->timers.set(tx, {.kind = "test", .key = "a", .due = tx.now() + 1h}); });
  chat->add(test::cto_channel, "", {test::owner}, "while asleep");
  chat->scan_time = 1h;
  loop.suspend(8h);
  loop.advance(4min);
  CHECK_FALSE(fired);
  loop.advance(2min);
  CHECK(fired);
}

}  // namespace
}  // namespace crewd::intake
