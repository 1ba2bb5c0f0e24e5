#include "cli/chat/screen.hpp"

#include <nlohmann/json.hpp>

#include "support/catch.hpp"

namespace crewd::cli {
namespace {

TEST_CASE("a streamed reply is shown once") {
  struct Row {
    const char* name;
    bool for_person;
    const char* finished;
    const char* shown;
  };
  const Row row = GENERATE(values<Row>({
      {"the end follows the preview", true, "One two three", "\nCTO\nOne two three\n"},
      {"only a final space is gone", true, "One two", "\nCTO\nOne two \n"},
      {"another text starts afresh", true, "Other", "\nCTO\nOne two \n\nCTO\nOther\n"},
      {"a script gets the text alone", false, "One two three", "One two three\n"},
  }));
  CAPTURE(row.name);
  std::string shown;
  Screen screen(row.for_person, [&](std::string_view text, Style) { shown += text; });
  screen.preview({{"name", "CTO"}, {"text", "One "}});
  screen.preview({{"name", "CTO"}, {"text", "two "}, {"continues", true}});
  screen.message({{"author", "agent"}, {"name", "CTO"}, {"text", row.finished}});
  CHECK(shown == row.shown);
}

TEST_CASE("a late message leaves the prompt's line, and shows its buttons as commands") {
  std::string shown;
  Screen screen(true, [&](std::string_view text, Style) { shown += text; });
  screen.prompt("> ");
  const Json button{{"label", "Approve"}, {"command", "/approve 7"}};
  screen.message({{"author", "daemon"}, {"text", "May I?"}, {"buttons", Json::array({button})}});
  CHECK(shown == "\n> \n\ncrewd\nMay I?\n  Approve: type /approve 7\n");
}

}  // namespace
}  // namespace crewd::cli
