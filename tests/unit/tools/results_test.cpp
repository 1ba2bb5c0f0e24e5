#include "crewd/tools/results.hpp"

#include "crewd/base/text.hpp"

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::tools {

TEST_CASE("a path in the task's folder becomes a file to send, and any other stays as it is") {
  const test::Scratch scratch;
  const auto folder = scratch.path() / "task";
  for (const char* file : {"task/a.md", "task/a b.md", "task/报告.md", "task/out/c.md", "task/.env", "task/repo/.git",
                           "task/repo/d.py", "task-2/a.md", "outside.md"}) {
    scratch.write(file, "text");
  }
  scratch.write("task/large.md", std::string(101, 'x'));
  std::filesystem::create_symlink(scratch.path() / "outside.md", folder / "link.md");

  struct Row {
    const char* text;
    const char* file = "";
    const char* becomes = text;
  };
  const Row row = GENERATE(values<Row>({
      {"See @/a.md.", "a.md", "See a.md."},
      {"`@/a b.md` and @/a b.md", "a b.md", "`a b.md` and a b.md"},
      {"在@/报告.md里。", "报告.md", "在报告.md里。"},
      {"$DIR/out/c.md", "out/c.md", "c.md"},
      {"All in @/out/", "out/c.md"},
      {"Too many in @"},
      {"@/a.md.bak @/missing.md @-2/a.md"},
      {"@/.env @/../outside.md @/link.md"},
      {"@/repo/d.py @/repo @/large.md"},
  }));
  CAPTURE(row.text);
  std::string text = replace_all(row.text, "@", folder.native());
  const auto files = take_named_files(text, folder, 100, "$DIR");
  CHECK(files == std::vector<std::filesystem::path>(*row.file != 0 ? 1 : 0, row.file));
  CHECK(text == replace_all(row.becomes, "@", folder.native()));
}

}  // namespace crewd::tools
