#include "crewd/forms/reviews.hpp"

#include "support/catch.hpp"

namespace crewd::forms {
namespace {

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
  CHECK(read_self_update("SELF_UPDATE\nWhy: too wordy\nWhat: cut a rule").value().why == "too wordy");
  CHECK(read_self_update("# SELF_UPDATE\n## 动机\n太啰嗦\n## 回滚方式\n还原").value().why == "太啰嗦");
  CHECK_FALSE(read_self_update("Why: no form here"));
}

}  // namespace
}  // namespace crewd::forms
