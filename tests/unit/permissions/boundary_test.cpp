#include "crewd/permissions/bounded_tool.hpp"

#include "support/catch.hpp"
#include "support/nested_home.hpp"

namespace crewd::permissions {

TEST_CASE("a path is judged by where it really leads") {
  struct Row {
    const char* path;
    Access needed;
    const char* error;
  };
  const Row row = GENERATE(values<Row>({
      {"a.txt", Access::write, ""},
      {"~/work/new/../新.txt", Access::write, ""},
      {"shared/RULES.md", Access::read, ""},
      {"shared/RULES.md", Access::write, "read-only"},
      {"../workshop/b.txt", Access::read, "`folder`"},
      {"out/b.txt", Access::read, "`folder`"},
      {"deep/state/key", Access::read, "private"},
      {"in/key", Access::read, "private"},
      {"shared/../deep/state/key", Access::read, "private"},
      {"crewd.json", Access::write, "private"},
  }));
  CAPTURE(row.path);
  const test::NestedHome nested;
  const Result<Place> place = nested.boundary.resolve(row.path, row.needed);
  CHECK(
      (place ? std::string_view(row.error).empty() : *row.error != '\0' && place.error().message.contains(row.error)));
}

TEST_CASE("a link that the agent made leads nowhere new") {
  test::NestedHome nested;
  nested.boundary.add(nested.home / "work/out", Access::read);
  CHECK_FALSE(nested.boundary.resolve("out/b.txt", Access::read));

  const Place place = nested.boundary.resolve("later/key", Access::write).value();
  fs::create_directory_symlink("deep/state", nested.home / "work/later");
  CHECK_FALSE(place.read(10));
  CHECK_FALSE(place.write("y"));
}

TEST_CASE("only a project's folder can be asked for") {
  const test::NestedHome nested;
  CHECK(folder_to_grant(nested.boundary, "out/", Access::write).value() == nested.home / "workshop");
  CHECK(folder_to_grant(nested.boundary, "deep", Access::write).value().empty());
  CHECK(folder_to_grant(nested.boundary, "~/new/app", Access::write).value() == nested.home / "new/app");
  CHECK_FALSE(folder_to_grant(nested.boundary, "~/new/app", Access::read));
  for (const char* refused :
       {"/", "~", "/proc/self", "deep/state", "~/.missing/autostart", "~/workshop/b.txt", "~/workshop/b.txt/c"}) {
    CAPTURE(refused);
    CHECK_FALSE(folder_to_grant(nested.boundary, refused, Access::write));
  }
}

}  // namespace crewd::permissions
