#include "config/syntax/json5.hpp"

#include <random>

#include <nlohmann/json.hpp>

#include "support/home.hpp"

namespace crewd::config {

TEST_CASE("JSON5 reads as the JSON it stands for") {
  struct Row {
    const char* name;
    std::string text;
    const char* json;
  };
  const Row row =
      GENERATE(values<Row>({{"comments and final commas", "/* a */ {a: [1, 2,], // b\n}", R"({"a":[1,2]})"},
                            {"a byte order mark and CRLF", "\xEF\xBB\xBF{\r\n a: 'x\\\r\ny'\r\n}\r\n", R"({"a":"xy"})"},
                            {"numbers", "[0x1F, -.5, +2., 1e2, 0]", "[31,-0.5,2,100,0]"},
                            {"escapes", R"('\x41\u00e9\ud83d\ude00\q\'\t')", R"("Aé😀q'\t")"},
                            {"half a surrogate pair", R"("\ud83d\u0041")", R"("�A")"},
                            {"Chinese keys and spaces", "{名字:\u3000'参谋'}", R"({"名字":"参谋"})"},
                            {"keywords as keys", "{null: true, $a_1: null}", R"({"$a_1":null,"null":true})"}}));
  CAPTURE(row.name);
  Report report;
  const std::optional<Node> tree = parse_json5(row.text, "f", report);
  REQUIRE(tree);
  CHECK(to_text(to_json(*tree)) == row.json);
}

TEST_CASE("a syntax error names its line and what was expected") {
  struct Row {
    std::string text;
    const char* message;
  };
  const Row row = GENERATE(values<Row>({{"", "f:1: expected a value"},
                                        {"{\n a: 1\n b: 2}", "f:3: expected ',' or '}'"},
                                        {"{\r\n a: {\r\n", "f:3: expected '}' to close what line 2 opens"},
                                        {"{a: 'x\n'}", "f:1: expected a closing quote"},
                                        {"{a： 1}", "plain ASCII"},
                                        {"{a-b: 1}", "needs quotes"},
                                        {"\n/* open", "f:2: this comment is never closed"},
                                        {"[010]", "cannot start with 0"},
                                        {"[,]", "expected a value"},
                                        {"'C:\\users'", "for a backslash"},
                                        {"{} {}", "expected the end of the file"},
                                        {"'\xFF'", "not UTF-8"},
                                        {std::string(100'000, '['), "nested more than 64"}}));
  Report report;
  CHECK_FALSE(parse_json5(row.text, "f", report));
  CHECK(report.errors().size() == 1);
  check_says(all_of(report.errors()), row.message);
}

TEST_CASE("members keep their order, lines and bytes, and the later of two wins") {
  const std::string text = "\xEF\xBB\xBF{z: 1,\n 'é': [ true ], // c\n z: 2}";
  Report report;
  const Node tree = parse_json5(text, "f", report).value();
  const auto bytes = [&](Span span) { return text.substr(span.begin, span.end - span.begin); };
  REQUIRE(tree.children.size() == 2);
  CHECK(tree.children[0].number == 2);
  CHECK(tree.children[1].line == 2);
  CHECK(bytes(tree.children[1].key_span) == "'é'");
  CHECK(bytes(tree.children[1].span) == "[ true ]");
  check_says(all_of(report.warnings()), "f:3: z is also set on line 1");
}

TEST_CASE("damaged text gives a tree or one error, and no cut-off file parses") {
  const std::string whole = R"({a: [1.5e3, -0x1f, 'é\u00e9\ud83d\ude00'], /* c */ "b": {c: null}})";
  std::mt19937 random(7);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    Report cut;
    CHECK_FALSE(parse_json5(whole.substr(0, size), "f", cut));
    for (int round = 0; round < 10; ++round) {
      std::string damaged = whole;
      damaged[size] = whole[random() % whole.size()];
      Report report;
      const bool parsed = parse_json5(damaged, "f", report).has_value();
      CHECK(report.errors().size() == (parsed ? 0 : 1));
    }
  }
}

}  // namespace crewd::config
