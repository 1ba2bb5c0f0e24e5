#include "crewd/platform/markdown.hpp"

#include <random>

#include <fmt/format.h>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"

#include "support/catch.hpp"

namespace crewd::platform {
namespace {

using Parts = std::vector<std::string>;

std::string as_html(std::string_view markdown) {
  const Dialect html{
      .bold = {"<b>", "</b>"},
      .italic = {"<i>", "</i>"},
      .struck = {"<s>", "</s>"},
      .code = {"<code>", "</code>"},
      .quote = {"<q>", "</q>"},
      .code_block = [](std::string_view language,
                       std::string_view code) { return fmt::format("<pre l={}>{}</pre>", language, code); },
      .link =
          [](std::string_view url, std::string_view label) {
            return fmt::format("<a h={}>{}</a>", escape_markup(url), escape_markup(label));
          },
      .mention = [](std::string_view target) { return target == "@t:1" ? "@ada" : ""; }};
  return render_markdown(markdown, html);
}

bool is_balanced(std::string_view html) {
  std::string open;
  for (auto at = html.find('<'); at != std::string_view::npos; at = html.find('<', at + 1)) {
    if (html.find('>', at) == std::string_view::npos) return false;
    if (html[at + 1] != '/') {
      open += html[at + 1];
    } else if (open.ends_with(html[at + 2])) {
      open.pop_back();
    } else {
      return false;
    }
  }
  return open.empty();
}

TEST_CASE("a dialect's marks are the only markup") {
  const auto [markdown, html] = GENERATE(table<std::string, std::string>({
      {"**a *b*\nc** `<i>`", "<b>a <i>b</i></b>\n<b>c</b> <code>&lt;i&gt;</code>"},
      {"> one\n> two\n\nthree", "<q>one\ntwo</q>\n\nthree"},
      {"```js\"><b>\na < b\n```", "<pre l=js>a &lt; b</pre>"},
      {"<@t:1> <@t:2> <b>", "@ada &lt;@t:2&gt; &lt;b&gt;"},
      {"[x](javascript:y) [z](https://e.test)", "x (javascript:y) <a h=https://e.test>z</a>"},
  }));
  CHECK(as_html(markdown) == html);
}

TEST_CASE("a table becomes code, unless it is in code") {
  const std::string table = "| a | b |\n|---|--:|\n| **x<y** | 10 |\n";
  CHECK(tables_as_code("Sizes:\n" + table + "Done.") == "Sizes:\n```\na   |  b\n----+---\nx<y | 10\n```\nDone.");
  CHECK(tables_as_code("```\n" + table + "```") == "```\n" + table + "```");
}

TEST_CASE("a cut keeps to the limit in its unit, and to the lines") {
  const std::string ten = "一二三四五六七八九😀";
  CHECK(split_text(ten + ten + ten, {.limit = 33, .utf16 = true}).size() == 1);
  CHECK(split_text(ten + ten + ten, {.limit = 32, .utf16 = true}).size() == 2);
  CHECK(split_text("a\nb\nc\nd\ne", {.limit = 99, .max_lines = 2}) == Parts{"a\nb", "c\nd", "e"});
  CHECK(split_text("```\na\nb\nc\nd\n```", {.limit = 99, .max_lines = 2}).size() == 1);
  CHECK(split_text("```js\nfirst_line_of_code()\nsecond_line()\n```", {32}) ==
        Parts{"```js\nfirst_line_of_code()\n```", "```js\nsecond_line()\n```"});
}

TEST_CASE("however tagged text is cut, each part is balanced and no word is lost") {
  const Parts pieces{"**",
                     "*",
                     "`",
                     "```\n",
                     "\n",
                     "\n\n",
                     "> ",
                     " ",
                     "z",
                     "zzzzzzzzzzzzzzzzzzzz",
                     "&",
                     "<",
                     "😀",
                     "[z z z](https://e.test/a b)",
                     "[z z](https://e.test)"};
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
  for (int round = 0; round < 500; ++round) {
    std::string markdown;
    for (int count = 0; count < 60; ++count) markdown += pieces[random() % pieces.size()];
    const std::string html = as_html(markdown);
    const Parts parts = split_text(html, {.limit = 32 + random() % 40, .utf16 = true, .html = true});
    CAPTURE(markdown, parts);
    REQUIRE(std::ranges::all_of(parts, [](const std::string& part) { return is_balanced(part) && is_utf8(part); }));
    const auto words_in = [](std::string_view text) {
      std::size_t count = 0;
      bool in_tag = false;
      for (const char c : text) {
        in_tag = c == '<' || (in_tag && c != '>');
        count += !in_tag && c == 'z' ? 1 : 0;
      }
      return count;
    };
    REQUIRE(words_in(join(parts, "")) == words_in(html));
  }
}

TEST_CASE("mentions are replaced outside code") {
  CHECK(chat::replace_mentions("<@t:1|Ada>, `<@t:2>`", [](std::string_view id) { return upper(id); }) ==
        "T:1, `<@t:2>`");
}

}  // namespace
}  // namespace crewd::platform
