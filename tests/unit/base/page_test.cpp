#include "crewd/base/page.hpp"

#include "support/catch.hpp"

namespace crewd {

TEST_CASE("a page says how to go on") {
  CHECK(*page_of("a\nb\nc", {}) == "a\nb\nc");
  CHECK(*page_of("a\nb\nc", {.first_line = 2, .lines = 1}) == "b\n[Lines 2-2 of 3. Go on with offset=3.]");
  CHECK(page_of("a\n", {.first_line = 2}).error().message.contains("only 1 lines"));
  const std::string long_line = std::string(51'199, 'x') + "中文";
  CHECK(page_of(long_line, {})->ends_with("x\n[The line goes on: offset=1, cursor=51199.]"));
  CHECK(*page_of(long_line, {.column = 51'199}) == "中文");
}

}  // namespace crewd
