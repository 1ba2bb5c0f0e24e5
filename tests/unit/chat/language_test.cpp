#include "crewd/chat/language.hpp"

#include "crewd/phrases/approvals.hpp"

#include "support/catch.hpp"

namespace crewd::chat {

TEST_CASE("a text is Chinese when most of its prose is") {
  using enum Language;
  const auto [text, expected] = GENERATE(table<const char*, Language>({
      {"", english},
      {"Fix the search", english},
      {"好", chinese},
      {"<@U0CTO> 让 Builder 写个 Python 脚本", chinese},
      {"看下 https://example.com/a/b 和 ~/src/app", chinese},
      {"报错了\n```\nTraceback most recent call last in main\n```", chinese},
      {"What does 你好 mean in this file?", english},
      {"Translate `这是一个很长的中文句子`", english},
      {"検索を速くしてください", english},
      {"\xE4", english},
  }));
  CAPTURE(text);
  CHECK(language_of(text) == expected);
}

TEST_CASE("a phrase takes its arguments in either language") {
  CHECK(phrases::only_owner_decides(Language::english, 7) == "Only an owner can decide request 7.");
  CHECK(phrases::only_owner_decides(Language::chinese, 7) == "只有所有者能决定请求 7。");
}

}  // namespace crewd::chat
