#include "support/catch.hpp"
#include "workspace.hpp"

namespace crewd::slack::fake {

TEST_CASE_METHOD(Workspace, "catching up finds roots, and replies in threads old and ancient") {
  apply();
  const std::string ancient = slack.say("ancient");
  for (int i = 0; i < 100; ++i) slack.say("beyond the scan");
  const std::string old = slack.say("old");
  const std::string quiet = slack.say("quiet");
  slack.say("seen", old);
  slack.say("seen", quiet);
  for (int i = 0; i < 40; ++i) slack.say("seen");
  loop.advance(1h);
  const Time since = loop.now();
  slack.say("1", old);
  slack.say("3", slack.say("2"));
  slack.say("4", ancient);
  slack.scripted["conversations.replies"] = {throttled(60)};

  const auto said = loop.run(channel().said_since({.id = "C1"}, {since, {ancient, quiet}})).value();
  CHECK(texts_of(said) == Texts{"1", "2", "3", "4"});
  CHECK(said.front().thread == old);
  CHECK(said.front().account == "main");
  CHECK(said.front().conversation.id == "C1");
  CHECK(slack.count("conversations.replies") == 4);
}

TEST_CASE_METHOD(Workspace, "catch-up reads spend a minute's allowance at once, then are paced") {
  apply();
  const Time start = loop.now();
  for (int i = 0; i < 50; ++i) REQUIRE(loop.run(channel().said_since({.id = "C1"}, {start})));
  CHECK(loop.now() == start);
  REQUIRE(loop.run(channel().said_since({.id = "C1"}, {start})));
  CHECK(loop.now() == start + 1200ms);
}

TEST_CASE_METHOD(Workspace, "the search of older threads leaves room for a new gap to be read at once") {
  apply();
  const std::string root = slack.say("root");
  for (int i = 0; i < 100; ++i)
    REQUIRE(loop.run(channel().said_since({.id = "C1"}, {.since = loop.now(), .before = root})));
  const Time start = loop.now();
  for (int i = 0; i < 25; ++i) REQUIRE(loop.run(channel().said_since({.id = "C1"}, {start})));
  CHECK(loop.now() == start);
}

TEST_CASE_METHOD(Workspace, "context is the latest messages, oldest first") {
  apply();
  const std::string root = slack.say("root");
  for (int i = 0; i < 40; ++i) slack.say(std::to_string(i), root);
  slack.say("next");
  slack.say("last");
  CHECK(texts_of(loop.run(channel().thread({.id = "C1"}, root, 2)).value()) == Texts{"root", "38", "39"});
  CHECK(texts_of(loop.run(channel().recent({.id = "C1"}, 2)).value()) == Texts{"next", "last"});
}

TEST_CASE_METHOD(Workspace, "conversations are asked for only as far as the scopes allow") {
  slack.scopes = "chat:write,channels:read,groups:read";
  apply();
  REQUIRE(loop.run(channel().conversations()));
  CHECK(slack.calls.back().arguments.at("types") == "public_channel,private_channel");
}

TEST_CASE_METHOD(Workspace, "a slow look-up of a person is not waited for, nor repeated") {
  apply();
  slack.latency["users.info"] = 2500ms;
  slack.scripted["users.info"] = {json_reply(R"({"ok":true,"user":{"real_name":"Ann","is_owner":true}})")};
  CHECK_FALSE(loop.run(channel().person("UANN")));
  CHECK_FALSE(loop.run(channel().person("UANN")));
  const auto person = loop.run(channel().person("UANN")).value();
  CHECK(person.name == "Ann");
  CHECK(person.is_admin);
  CHECK(slack.count("users.info") == 1);
}

TEST_CASE_METHOD(Workspace, "another workspace's admin is no admin here") {
  apply();
  slack.scripted["users.info"] = {json_reply(R"({"ok":true,"user":{"team_id":"T2","is_admin":true}})")};
  CHECK_FALSE(loop.run(channel().person("UEVE")).value().is_admin);
}

TEST_CASE_METHOD(Workspace, "a download is refused rather than leak the token or return the wrong bytes") {
  struct Row {
    const char* name;
    chat::File file;
    net::Response response;
    int requests;
    bool works = false;
  };
  const std::string url = "https://slack.test/f";
  const Row row = GENERATE_COPY(values<Row>({
      {"a plain file", {.url = url}, {.status = 200, .body = "abc"}, 1, true},
      {"an HTML file",
       {.media_type = "text/html", .size = 3, .url = url},
       {200, {{"content-type", "text/html"}}, "abc"},
       1,
       true},
      {"the sign-in page", {.url = url}, {200, {{"content-type", "text/html"}}, "abc"}, 1},
      {"another host", {.url = "https://slack.test.other.test/f"}, {}, 0},
      {"no TLS", {.url = "http://slack.test/f"}, {}, 0},
      {"a redirect away from TLS", {.url = url}, {302, {{"location", "http://other.test/f"}}}, 1},
      {"a look-alike of Slack's name", {.url = "https://files.notslack.com/f"}, {}, 0},
      {"too large", {.size = 1 << 30, .url = url}, {}, 0},
  }));
  CAPTURE(row.name);
  apply();
  slack.scripted["f"] = {row.response};
  CHECK(loop.run(channel().download(row.file)).value_or("") == (row.works ? "abc" : ""));
  CHECK(slack.count("f") == row.requests);
}

TEST_CASE_METHOD(Workspace, "a download follows redirects, and leaves the token behind at the first other host") {
  const auto redirect = [](const char* location) { return net::Response{302, {{"location", location}}}; };
  apply();
  slack.scripted["f"] = {redirect("/moved/f"), redirect("https://other.test/f"), redirect("https://slack.test/f"),
                         net::Response{.status = 200, .body = "abc"}};
  CHECK(loop.run(channel().download({.url = "https://slack.test/f"})).value_or("") == "abc");
  std::string carried;
  for (const auto& call : slack.calls) {
    if (call.method != "f") continue;
    carried += net::header(call.request.headers, "Authorization").empty() ? '-' : 'T';
    CHECK(static_cast<bool>(call.request.allow_address) == carried.ends_with('-'));
  }
  CHECK(carried == "TT--");
}

}  // namespace crewd::slack::fake
