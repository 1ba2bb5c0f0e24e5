#include "support/catch.hpp"
#include "workspace.hpp"

namespace crewd::slack::fake {

TEST_CASE_METHOD(Workspace, "catching up looks for replies under 100 older messages, and then under 1,000 at a time") {
  const auto [later_roots, searches] = GENERATE(table<int, int>({{99, 1}, {100, 2}, {1099, 2}, {1100, 3}}));
  apply();
  const std::string root = slack.say("root");
  for (int i = 0; i < later_roots; ++i) slack.say("seen");
  loop.advance(1h);
  std::string reached;
  chat::Search search{.since = loop.now(), .stopped_at = [&](const std::string& last, Time) { reached = last; }};
  slack.say("missed", root);
  for (int count = 1; count <= searches; ++count) {
    CHECK(loop.run(channel().said_since({.id = "C1"}, search)).value().size() == (count == searches ? 1 : 0));
    search.before = reached;
  }
}

TEST_CASE_METHOD(Workspace, "an uncertain post is found though our clock is ten minutes fast") {
  const auto [ahead, copies] = GENERATE(table<Duration, std::size_t>({{10min, 1}, {11min, 2}}));
  apply();
  chat::Post post{.to = {"main", "C1"}, .key = "k", .text = "answer", .since = loop.now() + ahead};
  REQUIRE(deliver(post));
  post.uncertain = true;
  REQUIRE(deliver(post));
  CHECK(slack.bot_texts().size() == copies);
}

TEST_CASE_METHOD(Workspace, "the pause between attempts to connect has a ceiling") {
  const auto [refusal, longest] =
      GENERATE(table<std::string, Duration>({{"internal_error", 15s}, {"invalid_auth", 5min}}));
  CAPTURE(refusal);
  slack.scripted["apps.connections.open"].assign(1000, error_reply(refusal));
  apply();
  loop.advance(longest * 20);
  const auto before = slack.count("apps.connections.open");
  loop.advance(longest * 20);
  const auto attempts = slack.count("apps.connections.open") - before;
  CHECK(attempts >= 15);
  CHECK(attempts <= 41);
}

}  // namespace crewd::slack::fake
