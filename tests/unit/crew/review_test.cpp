#include <random>

#include "crewd/crew/hunk.hpp"

#include "crew/review/assessment.hpp"
#include "crew/review/role_files.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::crew {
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

TEST_CASE("a written review is read as people and models write it") {
  struct Row {
    const char* name;
    std::string text;
    Verdict verdict;
    std::size_t lacking;
  };
  const std::string five = "Consistency: ok\nImpact: none\nRollback: easy\nCost: nil\nSecurity: fine\n";
  const Row row = GENERATE_COPY(values<Row>({
      {"plain", five + "Verdict: Approved", Verdict::approved, 0},
      {"with notes", five + "**Verdict:** ✅ Approved with notes - watch it", Verdict::approved_with_notes, 0},
      {"on a line of its own", five + "\n**Needs-revision**", Verdict::needs_revision, 0},
      {"under a heading", five + "## Verdict\nREJECTED\nIt leaks.", Verdict::rejected, 0},
      {"Chinese",
       "1. 一致性：无冲突\r\n2. 影响范围：小\r\n3. 可回滚：是\r\n4. 成本：低\r\n5. 安全：无\r\n结论：Rejected（太宽）",
       Verdict::rejected, 0},
      {"a table",
       "| Consistency | ✅ |\n|---|---|\n| Impact | ✅ |\n| Rollback | ✅ |\n| Cost | ✅ |\n| Security | ✅ "
       "|\nVerdict: approved",
       Verdict::approved, 0},
      {"a dimension short", "Consistency: ok\nImpact: none\nRollback: easy\nCost: nil\nVerdict: Approved",
       Verdict::approved, 1},
      {"a denial", five + "Verdict: not approved", Verdict::pending, 1},
      {"the choices", five + "Verdict: Approved / Rejected", Verdict::pending, 1},
      {"a quotation", five + "> Verdict: Approved", Verdict::pending, 1},
      {"talk", "This will probably be approved.", Verdict::pending, 6},
  }));
  CAPTURE(row.name);
  const Assessment read = read_assessment(row.text);
  CHECK(read.verdict == row.verdict);
  CHECK(missing(read).size() == row.lacking);
  CHECK(read_assessment(write_assessment(read)).findings == read.findings);
}

TEST_CASE("a self-update form gives its reason") {
  CHECK(read_self_update_reason("SELF_UPDATE\nWhy: too wordy\nWhat: cut a rule") == "too wordy");
  CHECK(read_self_update_reason("# SELF_UPDATE\n## 动机\n太啰嗦\n## 回滚方式\n还原") == "太啰嗦");
  CHECK(read_self_update_reason("Why: no form here").empty());
}

}  // namespace
}  // namespace crewd::crew
