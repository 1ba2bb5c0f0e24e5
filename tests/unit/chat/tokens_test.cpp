#include "crewd/chat/tokens.hpp"

#include "support/catch.hpp"

namespace crewd::chat {
namespace {

TEST_CASE("an all-clear may carry a short remark") {
  CHECK(is_all_clear("**HEARTBEAT_OK**"));
  CHECK(is_all_clear(std::string(300, 'a') + " HEARTBEAT_OK"));
  CHECK(!is_all_clear(std::string(301, 'a') + " HEARTBEAT_OK"));
  CHECK(!is_all_clear("I cannot say HEARTBEAT_OK as the disk is full"));
  CHECK(!is_all_clear("The disk is full"));
}

TEST_CASE("words that steer the gateway are never shown") {
  struct Row {
    const char* reply;
    const char* visible;
  };
  const Row row = GENERATE(values<Row>({{"NO_REPLY", ""},
                                        {" **no_reply**.\n", ""},
                                        {"`HEARTBEAT_OK`。", ""},
                                        {"NO_REPLY\nNO_REPLY", ""},
                                        {"[[reply_to_current]] NO_REPLY", ""},
                                        {"Done.\n\nREPLY_SKIP", "Done."},
                                        {"HEARTBEAT_OK. One thing is late.", "One thing is late."},
                                        {"All fine NO_REPLY", "All fine"},
                                        {"[[reply_to:1.2]] Hello", "Hello"},
                                        {"Answer NO_REPLY to stay silent.", "Answer NO_REPLY to stay silent."},
                                        {"No reply", "No reply"},
                                        {"Set EMAIL_NO_REPLY", "Set EMAIL_NO_REPLY"},
                                        {"NO_REPLY_ADDRESS is unset", "NO_REPLY_ADDRESS is unset"},
                                        {"NO_REPLY@example.com sent it", "NO_REPLY@example.com sent it"},
                                        {"NO_REPLY.md is new", "NO_REPLY.md is new"},
                                        {"Use Mode.NO_REPLY", "Use Mode.NO_REPLY"},
                                        {"See /var/HEARTBEAT_OK", "See /var/HEARTBEAT_OK"},
                                        {"mode = REPLY_SKIP", "mode = REPLY_SKIP"},
                                        {"好的。NO_REPLY", "好的。"},
                                        {R"({"action": "NO_REPLY"})", ""},
                                        {R"({"mode": "NO_REPLY"})", R"({"mode": "NO_REPLY"})"},
                                        {"Modes:\n- ALWAYS\n- NO_REPLY", "Modes:\n- ALWAYS\n- NO_REPLY"},
                                        {"Write `[[reply_to_current]]` first.", "Write `[[reply_to_current]]` first."},
                                        {"...", "..."}}));
  CAPTURE(row.reply);
  CHECK(visible_text(row.reply) == row.visible);
}

TEST_CASE("no part of such a word is previewed, wherever the stream is cut") {
  const std::string reply = GENERATE("NO_REPLY", "**HEARTBEAT_OK**", "[[reply_to_current]] NO_REPLY");
  for (std::size_t length = 0; length <= reply.size(); ++length) {
    CAPTURE(reply.substr(0, length));
    CHECK(visible_so_far(reply.substr(0, length)).empty());
  }
  CHECK(visible_so_far("All done. NO_RE") == "All done.");
  CHECK(visible_so_far("Nothing") == "Nothing");
}

}  // namespace
}  // namespace crewd::chat
