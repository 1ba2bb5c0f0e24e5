#include <random>

#include "crewd/base/text.hpp"
#include "crewd/platform/emoji.hpp"
#include "crewd/platform/markdown.hpp"

#include "slack/compose.hpp"
#include "slack/mrkdwn.hpp"
#include "support/catch.hpp"

namespace crewd::slack {

TEST_CASE("Markdown becomes mrkdwn") {
  struct Row {
    const char* name;
    std::string markdown;
    std::string mrkdwn;
  };
  const Row row = GENERATE(values<Row>({
      {"emphasis", "**b** *i* ~~s~~ `a<b`", "*b* _i_ ~s~ `a&lt;b`"},
      {"a heading with bold in it", "# One **two**\ntext", "*One two*\n\ntext"},
      {"bold over a line break", "**a\nb**", "*a*\n*b*"},
      {"bold in Chinese", "请**注意：**这样", "请\u200B*注意：*\u200B这样"},
      {"a line after a list", "Done:\n- a\n- b\nRisk: none\n- c\n  more",
       "Done:\n\n• a\n• b\nRisk: none\n• c\n    more"},
      {"numbering goes on past such a line", "1. a\nnote\n1. b", "1. a\nnote\n2. b"},
      {"italics beside Chinese punctuation", "*注意：*这样", "_注意：_\u200B这样"},
      {"strikethrough beside Chinese punctuation", "~~旧的。~~新的", "~旧的。~\u200B新的"},
      {"English bold before Chinese", "**Note:**这样", "*Note:*\u200B这样"},
      {"lists", "- a\n  - b\n- [x] c\n\n3. d\n4. e", "• a\n    • b\n• ☑ c\n\n3. d\n4. e"},
      {"a quote", "> a\n> b", "> a\n> b"},
      {"a code block", "```cpp\na && <@U12>\n\n  b\n```", "```\na &amp;&amp; &lt;@U12&gt;\n\n  b\n```"},
      {"a fence inside a code block", "````\n```\n````", "```\n``\u200B`\n```"},
      {"a link", "[a *b*](https://x.test/?a=1&b=2)", "<https://x.test/?a=1&amp;b=2|a b>"},
      {"a link in Slack's style", "<https://x.test|a_b c_d>", "<https://x.test|a_b c_d>"},
      {"a bare URL", "**https://x.test/__a__/b**", "*https://x.test/__a__/b*"},
      {"a link to a file", "[notes](docs/a.md)", "notes (docs/a.md)"},
      {"mentions", "<@U12|ann> in <#C12>", "<@U12> in <#C12>"},
      {"what looks like HTML", "<div>\nvector<int> <!-- x -->", "&lt;div&gt;\nvector&lt;int&gt; &lt;!-- x --&gt;"},
      {"mass pings", "<!here> <!subteam^S1|x>", "&lt;!here&gt; &lt;!subteam^S1|x&gt;"},
      {"a mass ping as a link", "[x](!channel)", "x (!channel)"},
      {"a mass ping as entities", "&lt;!here&#62;", "&lt;!here&gt;"},
      {"a lone link definition", "[a]: b", "[a]: b"},
      {"a table", "|名字|n|\n|-|-:|\n|**a&b**|10|", "```\n名字 |  n\n-----+---\na&amp;b  | 10\n```"},
      {"a table straight after text", "So:\n|a|b|\n|---|---|\n|<@U12>|[c](https://x.test)|",
       "So:\n\n```\na      | b\n-------+-------------------\n<@U12> | c (https://x.test)\n```"},
      {"pipes in a cell's code", "|a|b|\n|-|-|\n|`x|y`|``z|`w``|\n|`p\\|q`|`|",
       "```\na   | b\n----+-----\nx|y | z|`w\np|q | `\n```"},
      {"pipes in other code", "`a | b`\n\n```\n`c|d`\n```", "`a | b`\n\n```\n`c|d`\n```"},
      {"ranges", "3~5天，6~7天", "3~5天，6~7天"},
      {"a table inside a code block", "```\n|a|\n|-|\n```", "```\n|a|\n|-|\n```"},
      {"a link labelled with its URL", "[https://x.test](https://x.test)", "<https://x.test>"},
      {"a link in angle brackets", "[a](<https://x.test/b>)", "<https://x.test/b|a>"},
      {"marks inside what looks like HTML", "<p>\n**a** `<b>` \\<c>", "&lt;p&gt;\n*a* `&lt;b&gt;` &lt;c&gt;"},
      {"references to control bytes", "&#1;0&#x2; &copy;", "&amp;#1;0&amp;#x2; ©"},
      {"a rule, and lines that end with CR", "a\r\n\r\n---\rb", "a\n\n──────────\n\nb"},
      {"nothing", " \n", ""},
  }));
  CAPTURE(row.name);
  CHECK(to_mrkdwn(row.markdown) == row.mrkdwn);
}

TEST_CASE("only a text that could stall the parser goes unformatted") {
  const auto times = [](std::size_t count, std::string_view piece) {
    std::string text;
    while (count-- > 0) text += piece;
    return text;
  };
  struct Row {
    const char* name;
    std::string markdown;
    bool formatted;
  };
  const Row row = GENERATE_COPY(values<Row>({
      {"a long report", times(2000, "Some **bold** words and a [link](https://x.test).\n\n- one\n  - two\n\n"), true},
      {"a long list", times(500, "- **Name**: [link](https://x.test)\n"), true},
      {"a long table", "|a|b|c|d|e|\n|-|-|-|-|-|\n" + times(5000, "|1|2|3|4|5|\n"), true},
      {"a long code block", "```\n" + times(1000, "  some_name[index] = other_name;\n---\n") + "```", true},
      {"the deepest quote", times(80, ">") + "a", true},
      {"one deeper", times(81, ">") + "a", false},
      {"nested lists", times(5000, " -") + " a", false},
      {"blank lines in a deep list", times(40, "- ") + "a" + times(100'000, "\n"), false},
      {"images that never close", times(5000, "![[]()"), false},
      {"crossed emphasis", times(5000, "*t ") + times(5000, "_t*_ "), false},
      {"a table of empty cells", times(1000, "x|") + "\n" + times(1000, "-|") + "\n" + times(1000, "a\n"), false},
      {"rules that make no table", times(1000, "|-\rt>|-\r"), false},
      {"a rule under a long paragraph", times(20'000, ":\n") + ":-", false},
      {"a long definition in wide use", "[a]: " + times(2000, "u") + times(2000, "\n\n[a]"), false},
      {"too long", times(600'000, "a"), false},
  }));
  CAPTURE(row.name);
  CHECK(to_mrkdwn("**a** <!here>\n\n" + row.markdown).substr(0, 9) == (row.formatted ? "*a* &lt;!" : "**a** &lt"));
}

TEST_CASE("a long text is cut at the best boundary") {
  struct Row {
    const char* name;
    std::string mrkdwn;
    std::vector<std::string> parts;
  };
  const std::string a(20, 'a');
  const Row row = GENERATE_COPY(values<Row>({
      {"exactly the limit", a + std::string(12, 'b'), {a + std::string(12, 'b')}},
      {"a paragraph before a line", a + "\n\nb\n" + a, {a, "b\n" + a}},
      {"inside a code block", "```\n" + a + "\n" + a + "\n```", {"```\n" + a + "\n```", "```\n" + a + "\n```"}},
      {"not after an opening fence", a + "\n```\n" + a + "\n```", {a, "```\n" + a + "\n```"}},
      {"not inside a link", a + "<https://x.test|y>", {a, "<https://x.test|y>"}},
  }));
  CAPTURE(row.name);
  CHECK(platform::split_text(row.mrkdwn, {32}) == row.parts);
}

TEST_CASE("any text splits into parts that fit, stand alone, lose nothing and ping nobody") {
  const std::vector<std::string> pieces{"word",
                                        " ",
                                        "\n",
                                        "\n\n",
                                        "\n```\n",
                                        "`",
                                        "**",
                                        "*",
                                        "~~",
                                        "汉字",
                                        "🙂",
                                        "&",
                                        "<",
                                        ">",
                                        "<!here>",
                                        "<@U123>",
                                        "\n- ",
                                        "\n> ",
                                        "\n# ",
                                        "[",
                                        "](",
                                        ")",
                                        "!",
                                        "&lt;",
                                        "\\",
                                        "\x01",
                                        "\n    ",
                                        "\n|a|b|\n|-|-|\n",
                                        "|",
                                        "https://x.test",
                                        std::string(90, 'x')};
  const auto substance = [](const std::string& text) {
    return replace_all(replace_all(replace_all(text, "```", ""), "\n", ""), " ", "");
  };
  std::mt19937 random(2027);
  for (int round = 0; round < 400; ++round) {
    std::string markdown;
    for (auto left = random() % 150; left > 0; --left) markdown += pieces[random() % pieces.size()];
    const std::size_t limit = 32 + random() % 200;
    CAPTURE(markdown, limit);
    const std::string mrkdwn = to_mrkdwn(markdown);
    std::string rejoined;
    for (const std::string& part : platform::split_text(mrkdwn, {limit})) {
      CAPTURE(part);
      REQUIRE(part.size() <= limit);
      REQUIRE(is_utf8(part));
      REQUIRE_FALSE(part.contains("<!"));
      REQUIRE((part.size() - replace_all(part, "```", "").size()) % 6 == 0);
      rejoined += substance(part);
    }
    REQUIRE(rejoined == substance(mrkdwn));
  }
}

TEST_CASE("a part still fits with the longest name before it") {
  const std::size_t chunk_limit = GENERATE(500U, 8000U);
  for (const std::string& part : message_parts(std::string(9000, 'x'), chunk_limit)) {
    const chat::Post post{.text = part, .persona = {.name = std::string(99, '&'), .must_show = true}};
    CHECK(signed_text(post, false).size() <= std::min<std::size_t>(chunk_limit, 4000));
  }
}

TEST_CASE("an emoji gets its name") {
  CHECK(platform::shortcode(":eyes:") == "eyes");
  CHECK(platform::shortcode("🛠️") == "hammer_and_wrench");
  CHECK(platform::shortcode("🪐").empty());
}

}  // namespace crewd::slack
