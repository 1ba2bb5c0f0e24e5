
#include "support/catch.hpp"
#include "tools/files/edits.hpp"
#include "tools/files/patch.hpp"

namespace crewd::tools {
namespace {

std::string text_or_error(const Result<std::string>& result) {
  return result ? *result : "error: " + result.error().message;
}

std::string patched_with(std::string_view original, std::string_view hunks) {
  const auto files = parse_patch(fmt::format("*** Begin Patch\n*** Update File: a\n{}\n*** End Patch\n", hunks));
  return files ? text_or_error(apply_hunks(original, files->front().hunks)) : "error: " + files.error().message;
}

}  // namespace

TEST_CASE("edits replace exactly what they name") {
  struct Row {
    const char* name;
    const char* original;
    std::vector<TextEdit> edits;
    const char* expected;
  };
  const Row row = GENERATE(values<Row>({
      {"all against the original", "a b", {{"b", "a"}, {"a", "b"}}, "b a"},
      {"CRLF and a byte order mark",
       "\xEF\xBB\xBF一\r\n二\r\n",
       {{"一\n二", "1\n2"}},
       "\xEF\xBB\xBF"
       "1\r\n2\r\n"},
      {"a new line in a CRLF file", "a\r\nb", {{"b", "b\nc"}}, "a\r\nb\r\nc"},
      {"mixed line ends", "a\r\nb\nc\n", {{"b\nc", "x\ny"}}, "a\r\nx\ny\n"},
      {"missing", "a", {{"a", ""}, {"b", ""}}, "error: Edit 2: its oldText is not in"},
      {"twice", "aaa", {{"aa", ""}}, "error: Edit 1: its oldText occurs more"},
      {"overlapping", "abc", {{"ab", ""}, {"bc", ""}}, "error: Two edits overlap"},
      {"empty", "a", {{"", "x"}}, "error: Edit 1: its oldText is empty"},
  }));
  CAPTURE(row.name);
  const Result<std::string> edited = apply_edits(row.original, row.edits);
  CHECK((edited ? *edited == row.expected : text_or_error(edited).starts_with(row.expected)));
}

TEST_CASE("a patch's hunks find their place") {
  struct Row {
    const char* name;
    const char* original;
    const char* hunks;
    const char* expected;
  };
  const Row row = GENERATE(values<Row>({
      {"context", "a\nb\nc\n", "@@\n a\n-b\n+B\n c", "a\nB\nc\n"},
      {"a start that nearly matches", "a\na\nb\na\na\na\nc\n", " a\n a\n-c", "a\na\nb\na\na\na\n"},
      {"an anchor", "f:\n x\ng:\n x\n", "@@ g:\n- x\n+ y", "f:\n x\ng:\n y\n"},
      {"an addition below an anchor", "a\nb\n", "@@ a\n+x", "a\nx\nb\n"},
      {"an addition at the end", "a\n", "+x", "a\nx\n"},
      {"the end of the file", "x\ny\nx\n", "-x\n+z\n*** End of File", "x\ny\nz\n"},
      {"two hunks in order", "x\nx\n", "@@\n-x\n+1\n@@\n-x\n+2", "1\n2\n"},
      {"line numbers", "a\n", "@@ -1,1 +1,1 @@\n-a\n+b", "b\n"},
      {"other spacing keeps the context", "\ta \nb\n", " a\n-b", "\ta \n"},
      {"CRLF, a byte order mark, no last line end", "\xEF\xBB\xBFx\r\ny", "-x\n+1\n y\n+z",
       "\xEF\xBB\xBF"
       "1\r\ny\r\nz"},
      {"an empty file", "", "+a", "a\n"},
  }));
  CAPTURE(row.name);
  CHECK(patched_with(row.original, row.hunks) == row.expected);
}

TEST_CASE("a patch that cannot be used says why") {
  CHECK(patched_with("a\n", "-b").contains("not found"));
  CHECK(patched_with("a\n", "@@ b\n+c").contains("after @@"));
  CHECK(patched_with("a\n", "a").contains("Line 3"));
  CHECK(parse_patch("*** Begin Patch\n*** Add File: a\n+cut short").error().message.contains("End Patch"));
}

}  // namespace crewd::tools
