#include "crewd/store/search.hpp"

#include "crewd/base/text.hpp"

#include "support/catch.hpp"

namespace crewd::store {

TEST_CASE("any text becomes words to index and a query without operators") {
  struct Row {
    const char* name;
    std::string text;
    std::string indexed;
    std::string query;
  };
  const Row row = GENERATE(values<Row>({
      {"words", "Deploy, deploy now", "deploy deploy now", R"("deploy" OR "now")"},
      {"operators", R"(a* NOT "b" c:^d)", "a not b c d", R"("a" OR "not" OR "b" OR "c" OR "d")"},
      {"one character", "猫", "猫", R"("猫")"},
      {"a run", "数据库。猫", "数 据 库 猫", R"("数 据" OR "据 库" OR "猫")"},
      {"mixed scripts", "用ＡＰＩ部署", "用 api 部 署", R"("用" OR "api" OR "部 署")"},
      {"broken bytes",
       "a\xff"
       "b",
       "a b", R"("a" OR "b")"},
      {"no words", " ?!— ", "", ""},
  }));
  CAPTURE(row.name);
  CHECK(search_text(row.text) == row.indexed);
  CHECK(join(search_terms(row.text), " OR ") == row.query);
}

}  // namespace crewd::store
