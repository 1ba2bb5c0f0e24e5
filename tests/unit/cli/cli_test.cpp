
#include "crewd/terminal/output.hpp"

#include "cli/listing.hpp"
#include "cli/parser.hpp"
#include "support/catch.hpp"

namespace crewd::cli {
namespace {

std::expected<Parsed, Unparsed> parse_words(const std::vector<std::string>& words) {
  static const std::vector<Verb> verbs{
      {.name = "pets"},
      {.name = "pets list", .options = {json_option(), limit_option()}, .run = Verb::Plain()},
      {.name = "say", .options = {{"text", "", Takes::words, true}, {"--to", "", Takes::text}}, .run = Verb::Plain()},
  };
  return parse(verbs, words, "1.2.3");
}

TEST_CASE("words become a verb and its values") {
  const auto listing = parse_words({"pets", "list", "--limit=3", "--json"}).value();
  CHECK(listing.verb == 1);
  CHECK(listing.arguments.has("--json"));
  CHECK(listing.arguments.number("--limit") == 3);

  const Parsed said = parse_words({"say", "--to", "cto", "list", "pets", "[a,b]", "--", "-5 °C"}).value();
  const Arguments& saying = said.arguments;
  CHECK(said.verb == 2);
  CHECK(saying.text("text") == "list pets [a,b] -5 °C");
  CHECK(saying.text("--to") == "cto");
}

TEST_CASE("what runs nothing says why") {
  struct Row {
    const char* name;
    std::vector<std::string> words;
    bool is_mistake;
    const char* says;
  };
  const Row row = GENERATE(values<Row>({
      {"the version", {"--version"}, false, "crewd 1.2.3"},
      {"a verb's help", {"pets", "list", "--help"}, false, "crewd pets list"},
      {"nothing", {}, true, "pets"},
      {"a group alone", {"pets"}, true, "list"},
      {"a mistyped verb", {"pets", "lisst"}, true, "Did you mean \"list\""},
      {"a mistyped option", {"pets", "list", "--jsonn"}, true, "Did you mean \"--json\""},
      {"a negative number", {"pets", "list", "--limit=-1"}, true, "whole number"},
      {"a missing argument", {"say"}, true, "text is required"},
  }));
  CAPTURE(row.name);
  const auto parsed = parse_words(row.words);
  REQUIRE_FALSE(parsed.has_value());
  CAPTURE(parsed.error().text);
  CHECK(parsed.error().is_mistake == row.is_mistake);
  CHECK(parsed.error().text.contains(row.says));
}

TEST_CASE("a table and its JSON come from the same rows") {
  const Listing listing{.rows = {{{"name", "name", "汉字汉"}, {"at", Time()}, {"count", "n", 12}},
                                 {{"name", "name", "a\nb"}, {"at", std::optional<Time>()}, {"count", "n", nullptr}}}};
  CHECK(as_table(listing) == "NAME    N\n汉字汉  12\na b     -\n");
  CHECK(to_text(listing.json()) ==
        R"([{"at":"1970-01-01T00:00:00Z","count":12,"name":"汉字汉"},{"at":null,"count":null,"name":"a\nb"}])");
}

TEST_CASE("no control character reaches the terminal") {
  CHECK(terminal::printable("a\x1b[2J\r\n\tb\r\x7f\u009b©汉") == "a\\u001b[2J\n\tb\\u000d\\u007f\\u009b©汉");
}

}  // namespace
}  // namespace crewd::cli
