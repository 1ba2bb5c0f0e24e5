#include <random>

#include "crewd/review/hunk.hpp"

#include "review/role_files.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::review {
namespace {

TEST_CASE("a diff shows the lines that changed, with two on each side") {
  CHECK(unified_hunk("a\nb\nc\nd\ne\nf\ng\n", "a\nb\nc\nD\ne\nf\ng\n") == "@@ -2,5 +2,5 @@\n b\n c\n-d\n+D\n e\n f\n");
  CHECK(unified_hunk("", "new") == "@@ -0,0 +1,1 @@\n+new\n");
}

TEST_CASE("undoing keeps later edits, or says that it cannot") {
  struct Row {
    const char* name;
    const char* before;
    const char* after;
    const char* current;
    const char* undone;
  };
  const Row row = GENERATE(values<Row>({
      {"nothing came later", "a\n", "a\nx\n", "a\nx\n", "a\n"},
      {"it is undone already", "a\n", "a\nx\n", "a\n", "a\n"},
      {"a line was added below", "a\n", "a\nx\n", "a\nx\ny\n", "a\ny\n"},
      {"and there was no last line end", "a", "a\nx", "a\nx\ny", "a\ny"},
      {"a line was added above", "a\nb\n", "a\nB\n", "top\na\nB\n", "top\na\nb\n"},
      {"a removal", "a\nb\nc\n", "a\nc\n", "a\nc\nd\n", "a\nb\nc\nd\n"},
      {"saved with CRLF since", "a\n", "a\nx\n", "a\r\nx\r\ny\r\n", "a\r\ny\r\n"},
      {"the same words stand elsewhere", "x\na\nb\n", "x\na\nb\nx\n", "x\na\nb\nx\ny\n", "x\na\nb\ny\n"},
      {"the added line was reworded", "a\n", "a\nx\n", "a\nx and y\n", nullptr},
      {"the file was rewritten", "a\nb\n", "a\n", "other\n", nullptr},
  }));
  CAPTURE(row.name);
  CHECK(undo_hunk(row.before, row.after, row.current).value_or("(no)") == (row.undone ? row.undone : "(no)"));
}

TEST_CASE("of two edits to different lines, either can be undone alone") {
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    const auto first = random() % 12;
    const auto second = (first + 1 + random() % 11) % 12;
    const auto text = [&](bool with_first, bool with_second) {
      std::string result;
      for (unsigned line = 0; line < 12; ++line) {
        const bool edited = (with_first && line == first) || (with_second && line == second);
        result += edited ? fmt::format("new {0}\nmore {0}\n", line) : fmt::format("old {}\n", line);
      }
      return result;
    };
    REQUIRE(undo_hunk(text(false, false), text(true, false), text(true, true)) == text(false, true));
  }
}

TEST_CASE("64 MB of a handbook are recorded whole, and an edit past them is still a difference") {
  const test::Scratch handbook;
  for (const char* file : {"a", "b", "c", "d"}) fs::resize_file(handbook.write(file, ""), std::size_t{16} << 20);
  handbook.write("e", "one");
  const FolderContents before = read_role_files({handbook.path(), true}, {});
  CHECK(before.at("d").size() == std::size_t{16} << 20);
  CHECK(is_stand_in(before.at("e")));
  handbook.write("e", "another");
  CHECK(read_role_files({handbook.path(), true}, before).at("e") != before.at("e"));
}

}  // namespace
}  // namespace crewd::review
