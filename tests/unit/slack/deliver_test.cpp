#include "slack/api.hpp"
#include "slack/failure.hpp"
#include "support/catch.hpp"
#include "workspace.hpp"

namespace crewd::slack::fake {
namespace {

struct Thread : Workspace {
  Thread() {
    account.stream_partial = true;
    apply();
    post.to.thread = slack.say("question");
    post.since = loop.now();
  }

  std::unique_ptr<chat::Activity> begin(bool resumed = false) {
    return channel().begin(
        {.to = post.to, .message = post.to.thread, .draft = "d", .resumed = resumed, .since = post.since});
  }

  /// Leaves a preview of `text` for the post to replace.
  void stream(const std::string& text, bool resumed = false) {
    const auto activity = begin(resumed);
    activity->preview(text);
    loop.advance(1500ms);
    if (activity->end_preview()) post.draft = "d";
  }

  /// Retries as the outbox does.
  void deliver_surely() {
    for (int attempt = 0; attempt < 3; ++attempt) {
      const auto delivered = deliver(post);
      if (delivered) return;
      post.uncertain = delivered.error().kind == FaultKind::uncertain;
    }
    FAIL("never delivered");
  }

  chat::Post post{.to = {"main", "C1"}, .key = "k", .text = "answer"};
};

}  // namespace

TEST_CASE("a failure is classed by what the caller should do") {
  struct Row {
    const char* method;
    int status;
    std::string code;
    FaultKind kind;
  };
  const Row row = GENERATE(values<Row>({
      {"chat.postMessage", 200, "token_revoked", FaultKind::account},
      {"chat.postMessage", 200, "is_archived", FaultKind::permanent},
      {"chat.postMessage", 200, "rate_limited", FaultKind::transient},
      {"chat.postMessage", 200, "internal_error", FaultKind::uncertain},
      {"chat.postMessage", 200, "", FaultKind::uncertain},
      {"chat.postMessage", 503, "", FaultKind::uncertain},
      {"chat.postMessage", 407, "", FaultKind::transient},
      {"chat.update", 503, "", FaultKind::transient},
  }));
  CAPTURE(row.method, row.status, row.code);
  CHECK(classify(row.method, {.status = row.status}, Json{{"error", row.code}}).kind == row.kind);
}

TEST_CASE("a refusal names what Slack refused") {
  const Json body = parse_json_or_null(R"({"error":"invalid_blocks","response_metadata":{"messages":["too long"]}})");
  CHECK(classify("views.publish", {.status = 200}, body).message == "views.publish: invalid_blocks (too long)");
}

TEST_CASE("a patient caller waits once a minute's calls of the method's tier are spent") {
  const auto [method, allowed] = GENERATE(
      table<std::string, int>({{"conversations.list", 20}, {"conversations.history", 50}, {"users.info", 100}}));
  test::Loop loop;
  platform::Pacer pacer(loop);
  int calls = 0;
  while (pacer.book({method, rate_of(method)}, Pace::patient) == 0ms) ++calls;
  CHECK(calls == allowed);
}

TEST_CASE_METHOD(Thread, "one copy remains, whichever call breaks") {
  const std::string situation = GENERATE("plain", "preview", "restart", "uneditable", "silence");
  const std::size_t broken = GENERATE(0U, 1U, 2U);
  slack.break_after_effect = GENERATE(false, true);
  CAPTURE(situation, broken, slack.break_after_effect);
  if (situation != "plain") stream("ans");
  if (situation == "restart") restart();
  if (situation == "uneditable") slack.scripted["chat.update"].assign(3, error_reply("cant_update_message"));
  if (situation == "silence") post.text.clear();
  loop.advance();
  slack.break_call = slack.calls.size() + broken;
  deliver_surely();
  CHECK(slack.bot_texts() == (post.text.empty() ? Texts{} : Texts{"answer"}));
}

TEST_CASE_METHOD(Thread, "the answer takes the place of a preview") {
  SECTION("that is still on its way") {
    slack.latency["chat.postMessage"] = 5s;
    stream("ans");
  }
  SECTION("whose outcome is unknown") {
    slack.break_call = slack.calls.size() + 1;  // The status goes first.
    slack.break_after_effect = true;
    stream("ans");
  }
  SECTION("from before a restart") {
    stream("a");
    restart();
    stream("ans", true);
    CHECK(slack.bot_texts() == Texts{"ans"});
  }
  deliver_surely();
  CHECK(slack.bot_texts() == Texts{"answer"});
  CHECK(slack.count("chat.postMessage") == 1);
}

TEST_CASE_METHOD(Thread, "an uncertain post is looked for on every page, and never sent blind") {
  if (GENERATE(false, true)) post.to.thread.clear();
  for (int i = 0; i < 20; ++i) slack.say("before", post.to.thread);
  const std::string ts = deliver(post).value().id;
  for (int i = 0; i < 20; ++i) slack.say("after", post.to.thread);
  post.uncertain = true;
  slack.break_call = slack.calls.size() + 1;
  CHECK(deliver(post).error().kind == FaultKind::uncertain);
  CHECK(deliver(post).value().id == ts);
  CHECK(slack.count("chat.postMessage") == 1);
}

TEST_CASE_METHOD(Thread, "Retry-After holds every post to that channel back, and nothing else does") {
  slack.scripted["chat.postMessage"] = {throttled(30)};
  CHECK(deliver(post).error().retry_after == Duration(30s));
  loop.advance(10s);
  CHECK(deliver(post).error().retry_after == Duration(20s));
  CHECK(slack.count("chat.postMessage") == 1);
  loop.advance(20s);
  const Time start = loop.now();
  for (int i = 0; i < 150; ++i) REQUIRE(deliver(post));
  CHECK(loop.now() == start);
}

TEST_CASE_METHOD(Thread, "an agent is named as far as the scopes allow") {
  post.persona = {.name = "R&D", .emoji = "🦉", .must_show = true};
  REQUIRE(deliver(post));
  CHECK(slack.calls.back().arguments.at("username") == "R&D");
  CHECK(slack.calls.back().arguments.at("icon_emoji") == ":owl:");
  slack.scopes = "chat:write";
  restart();
  REQUIRE(deliver(post));
  CHECK_FALSE(slack.calls.back().arguments.contains("username"));
  CHECK(slack.bot_texts() == Texts{"answer", "[R&amp;D] answer"});
}

TEST_CASE_METHOD(Thread, "a card's text is verbatim, and fits its sections") {
  post.text = std::string(3500, 'x');
  post.buttons = {{.label = "Approve", .command = "/approve 1"}};
  REQUIRE(deliver(post));
  const Json blocks = parse_json(slack.calls.back().arguments.at("blocks")).value();
  REQUIRE(blocks.size() == 3);
  CHECK(flag_at(member(blocks[0], "text"), "verbatim"));
  CHECK(text_at(array_at(blocks[2], "elements").at(0), "value") == "/approve 1");
}

TEST_CASE_METHOD(Thread, "a file for a person goes to their DM in three steps") {
  slack.scripted["conversations.open"] = {json_reply(R"({"ok":true,"channel":{"id":"D1"}})")};
  slack.scripted["files.getUploadURLExternal"] = {
      json_reply(R"({"ok":true,"upload_url":"https://slack.test/slot","file_id":"F1"})")};
  REQUIRE(deliver({.to = {"main", "UANN"}, .text = "here", .file_name = "a.txt", .file_content = "abc"}));
  const net::Request& upload = slack.calls.at(slack.calls.size() - 2).request;
  CHECK(upload.body == "abc");
  CHECK(net::header(upload.headers, "authorization").empty());
  CHECK(slack.calls.back().arguments ==
        Arguments{{"channel_id", "D1"}, {"files", R"([{"id":"F1","title":"a.txt"}])"}, {"initial_comment", "here"}});
}

TEST_CASE_METHOD(Thread, "a quick turn sends nothing, and a slow one clears up after itself") {
  account.typing_reaction = "hourglass";
  apply();
  slack.calls.clear();
  auto activity = begin();
  activity->preview("a");
  loop.advance(900ms);
  CHECK_FALSE(activity->end_preview());
  activity.reset();
  loop.advance(1min);
  CHECK(slack.calls.empty());

  activity = begin();
  loop.advance(2s);
  activity.reset();
  loop.advance();
  REQUIRE(slack.calls.size() == 4);
  CHECK(slack.calls[1].arguments.at("status") == "processing");
  CHECK(slack.calls[2].arguments.at("status") == "active");
  CHECK(slack.calls[3].method == "reactions.remove");
}

TEST_CASE_METHOD(Thread, "optional traffic stays within its tier") {
  for (int i = 0; i < 600; ++i) {
    channel().acknowledge(post.to, post.to.thread, "👀");
    loop.advance(100ms);
  }
  CHECK(slack.count("reactions.add") > 30);
  CHECK(slack.count("reactions.add") <= 50);
}

}  // namespace crewd::slack::fake
