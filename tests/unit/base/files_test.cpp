#include "crewd/base/files.hpp"

#include <sys/stat.h>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd {
namespace {

TEST_CASE("nothing leads out of a root") {
  const test::Scratch scratch;
  const fs::path root = scratch.path() / "root";
  scratch.write("outside/secret", "secret");
  scratch.write("root/notes/a.txt", "inside");
  fs::create_symlink(scratch.path() / "outside/secret", root / "file-link");
  fs::create_symlink("../outside", root / "folder-link");
  fs::create_symlink(root / "notes", root / "inner-link");

  const std::string path =
      GENERATE("../outside/secret", "file-link", "folder-link/secret", "notes/../../outside/secret");
  CAPTURE(path);
  CHECK_FALSE(read_beneath(root, path, 100));
  CHECK_FALSE(write_beneath(root, path, "changed"));
  CHECK(read_file(scratch.path() / "outside/secret", 100) == "secret");
  CHECK(read_beneath(root, "inner-link/a.txt", 100) == "inside");
}

TEST_CASE("only regular files within the limit are read") {
  const test::Scratch scratch;
  REQUIRE(::mkfifo((scratch.path() / "pipe").c_str(), 0600) == 0);
  CHECK_FALSE(read_beneath(scratch.path(), "pipe", 100));
  const fs::path file = scratch.write("five", "12345");
  CHECK(read_file(file, 5) == "12345");
  CHECK_FALSE(read_file(file, 4));
}

TEST_CASE("writing makes folders and keeps a file's mode") {
  const test::Scratch scratch;
  REQUIRE(write_beneath(scratch.path(), "a/b/run.sh", "one"));
  fs::permissions(scratch.path() / "a/b/run.sh", fs::perms::owner_all);
  REQUIRE(write_beneath(scratch.path(), "a/b/run.sh", "two"));
  CHECK(read_beneath(scratch.path(), "a/b/run.sh", 100) == "two");
  CHECK(fs::status(scratch.path() / "a/b/run.sh").permissions() == fs::perms::owner_all);
}

TEST_CASE("text is read as people save it") {
  CHECK(as_text("\xEF\xBB\xBF一\r\ntwo\r\n") == "一\ntwo\n");
  CHECK(as_text("one\rtwo\r\r\n") == "one\ntwo\n\n");
  CHECK(as_text(std::string_view("\xFF\xFEh\0\0\x4E\r\0\n\0", 10)) == "h一\n");
  CHECK(as_text(std::string_view("\xFE\xFF\0h\x4E\0", 6)) == "h一");
  CHECK(as_text("一\x92s a\xE7\xE3o, 5\x80") == "一’s ação, 5€");
  CHECK_FALSE(as_text(std::string_view("h\0i\0", 4)));
  CHECK_FALSE(as_text("GBK: \xC4\xE3\xBA\xC3"));
}

}  // namespace
}  // namespace crewd
