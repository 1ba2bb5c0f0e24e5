#include "crewd/chat/mentions.hpp"

#include "crewd/base/text.hpp"

#include "support/catch.hpp"

namespace crewd::chat {

TEST_CASE("a mention counts outside code only") {
  struct Row {
    const char* name;
    const char* text;
    const char* ids;
  };
  const Row row = GENERATE(values<Row>({
      {"each once, in order", "<@B> <@A|ann> <@B>", "B A"},
      {"an id that is never closed", "<@A and <@B>", "B"},
      {"inline code", "`<@A>` <@B> ``a ` <@C>``", "B"},
      {"a backtick that nothing closes on its line", "it`s <@A>\n<@B> `x`", "A B"},
      {"escaped backticks", R"(\`<@A>\`)", "A"},
      {"a fence", "```sh\n<@A>\n\n<@B>\n```\n<@C>", "C"},
      {"a fence within a longer one", "````\n```\n<@A>\n```\n````\n<@B>", "B"},
      {"a fence of tildes", "~~~\n<@A>\n~~~\n<@B>", "B"},
      {"a fence that is never closed", "<@A>\n```\n<@B>", "A"},
      {"a fence as typed in chat", "see ```a\n<@A>``` <@B>", "B"},
      {"a fence in a list, with CRLF", "- a\r\n  ```\r\n  <@A>\r\n  ```\r\n- <@B>", "B"},
      {"indented code", "Run:\n\n    ping <@A>\n    ping <@B>\n<@C>", "C"},
      {"an item's indented paragraph", "1. a\n\n    <@A>", "A"},
      {"an indented line of a paragraph", "a\n    <@A>", "A"},
  }));
  CAPTURE(row.name);
  CHECK(join(mentions_in(row.text), " ") == row.ids);
  CHECK(without_code(row.text).size() == std::string_view(row.text).size());
}

TEST_CASE("an id is not mentioned by a longer one") {
  CHECK(mentions("<@U1|ann>", "U1"));
  CHECK_FALSE(mentions("<@U12>", "U1"));
}

TEST_CASE("leading mentions are passed over") { CHECK(after_mentions(" <@A>, <@B|bo>: hi <@C>") == "hi <@C>"); }

}  // namespace crewd::chat
