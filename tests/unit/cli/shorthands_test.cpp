#include "crewd/base/text.hpp"

#include "cli/parser.hpp"
#include "support/catch.hpp"

namespace crewd::cli {
namespace {

TEST_CASE("habitual words are spelt out") {
  const std::vector<Verb> verbs{{.name = "pets"},
                                {.name = "pets list", .run = Verb::Plain()},
                                {.name = "toys", .options = {{"--json"}}, .run = Verb::Plain()},
                                {.name = "say", .run = Verb::Plain()}};
  struct Row {
    const char* name;
    std::vector<std::string> typed;
    const char* meant;
  };
  const Row row = GENERATE(values<Row>({
      {"nothing", {}, ""},
      {"help alone", {"help"}, "--help"},
      {"a group's help", {"help", "pets"}, "pets --help"},
      {"a verb's help", {"help", "pets", "list"}, "pets list --help"},
      {"the version", {"version"}, "--version"},
      {"a group alone", {"pets"}, "pets list"},
      {"a group with its listing's option", {"pets", "--json"}, "pets list --json"},
      {"a group with another word", {"pets", "feed"}, "pets feed"},
      {"a needless list", {"toys", "list", "--json"}, "toys --json"},
      {"the same words as a message", {"say", "list", "help"}, "say list help"},
  }));
  CAPTURE(row.name);
  CHECK(join(spell_out(verbs, row.typed), " ") == row.meant);
}

}  // namespace
}  // namespace crewd::cli
