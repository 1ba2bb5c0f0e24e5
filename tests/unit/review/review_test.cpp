#include <random>

#include "crewd/review/diff.hpp"

#include "review/role_files.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::review {
namespace {

TEST_CASE("a diff shows the lines that changed, with two on each side") {
  CHECK(unified_diff("a\nb\nc\nd\ne\nf\ng\n", "a\nb\nc\nD\ne\nf\ng\n") == "@@ -2,5 +2,5 @@\n b\n c\n-d\n+D\n e\n f\n");
  CHECK(unified_diff("", "new") == "@@ -0,0 +1 @@\n+new\n");
  CHECK(unified_diff("\uFEFF规则\r\n旧", "规则\n新\n") == "@@ -1,2 +1,2 @@\n 规则\n-旧\n+新\n");
  CHECK(unified_diff("a\r\n", "a") == "(only line ends or the encoding differ)\n");
}

TEST_CASE("edits that are far apart are separate hunks") {
  CHECK(unified_diff("a\nb\nc\nd\ne\nf\ng\nh\n", "A\nb\nc\nd\ne\nf\ng\nH\n") ==
        "@@ -1,3 +1,3 @@\n-a\n+A\n b\n c\n@@ -6,3 +6,3 @@\n f\n g\n-h\n+H\n");
}

TEST_CASE("100,000 lines are compared, and no more") {
  const std::string most(100'000, '\n');
  CHECK(unified_diff(most, "a" + most).contains("+a\n"));
  CHECK(unified_diff(most, "a\nb\n" + most).contains("over 100000 lines"));
  CHECK_FALSE(merge_without("", "a\n", "a\nb\n" + most));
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
      {"an edit between two of its own", "a\nb\nc\nd\ne\n", "A\nb\nc\nd\nE\n", "A\nb\nC\nd\nE\n", "a\nb\nC\nd\ne\n"},
      {"a mark, CRLF and Chinese", "\uFEFF甲\r\n乙", "\uFEFF丙\r\n乙", "\uFEFF丙\r\n乙\r\n丁", "\uFEFF甲\r\n乙\r\n丁"},
      {"the change lost the mark and CRLF", "\uFEFFa\r\n", "a\nx\n", "a\nx\ny\n", "\uFEFFa\r\ny\r\n"},
      {"mixed line ends", "a\r\nb\n", "a\r\nb\nx\n", "top\na\r\nb\nx\ny\r\n", "top\na\r\nb\ny\r\n"},
      {"text like conflict markers", "=======\n", "=======\n<<<<<<< x\n", "=======\n<<<<<<< x\n>\n", "=======\n>\n"},
      {"it made the file", "", "x\n", "x\ny\n", "y\n"},
      {"its line is gone, and the owner's twin stays", "A\na\nB\nb\nx\n", "A\na\nx\nB\nb\nx\n", "A\nnew\nB\nb\nx\n",
       nullptr},
      {"its line now stands under another heading", "A\n", "A\nx\n", "A\nB\nx\n", nullptr},
      {"the added line was reworded", "a\n", "a\nx\n", "a\nx and y\n", nullptr},
      {"the file was rewritten", "a\nb\n", "a\n", "other\n", nullptr},
  }));
  CAPTURE(row.name);
  CHECK(merge_without(row.before, row.after, row.current).value_or("(no)") == (row.undone ? row.undone : "(no)"));
}

TEST_CASE("of two edits to different lines, either is undone alone, unless the later is directly above") {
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
    const auto undone = merge_without(text(false, false), text(true, false), text(true, true));
    REQUIRE(undone.value_or("(no)") == (second + 1 == first ? "(no)" : text(false, true)));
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
