#include <array>

#include "crewd/base/files.hpp"
#include "crewd/store/writer.hpp"

#include "support/catch.hpp"
#include "support/loop.hpp"
#include "support/scratch.hpp"

namespace crewd::store {
namespace {

constexpr const char* first_step = "CREATE TABLE notes (text TEXT UNIQUE)";
const std::array old_schemas{Schema{"notes", {first_step}}};
const std::array new_schemas{Schema{"notes", {first_step, "ALTER TABLE notes ADD stars INTEGER DEFAULT 3"}}};

Task<> add_notes(Writer& writer, std::vector<std::string> notes, int& committed) {
  co_await writer.commit([&](Transaction& tx) {
    for (const std::string& note : notes) tx.run("INSERT INTO notes (text) VALUES (?)", {note});
    tx.after_commit([&] { ++committed; });
  });
}

struct Notes {
  test::Loop loop;
  test::Scratch scratch;
  fs::path path = scratch.path() / "notes.sqlite";
  std::unique_ptr<Database> db = Database::open(path, old_schemas).value();
  Writer writer{*db, loop};
  int committed = 0;
};

TEST_CASE_METHOD(Notes, "a change that fails takes nothing else in its group with it") {
  loop.scope().spawn("first", add_notes(writer, {"a"}, committed));
  loop.scope().spawn("clash", add_notes(writer, {"b", "a"}, committed));
  loop.scope().spawn("last", add_notes(writer, {"c"}, committed));
  loop.advance();
  CHECK(db->texts("SELECT text FROM notes ORDER BY 1") == std::vector<std::string>{"a", "c"});
  CHECK(committed == 2);
}

TEST_CASE_METHOD(Notes, "a change that waits for something is undone, and kept when it has that or has run often") {
  const int runs_needed = GENERATE(2, 100);
  int runs = 0;
  loop.run(writer.commit([&](Transaction& tx) {
    tx.run("INSERT INTO notes (text) VALUES (?)", {std::to_string(++runs)});
    tx.after_commit([&] { ++committed; });
    if (runs < runs_needed) tx.redo_after([]() -> Task<> { co_return; });
  }));
  CHECK(db->texts("SELECT text FROM notes") == std::vector<std::string>{runs_needed == 2 ? "2" : "6"});
  CHECK(committed == 1);
}

TEST_CASE_METHOD(Notes, "a part that fails inside an attempt of its own is undone whole") {
  loop.run(writer.commit([](Transaction& tx) {
    const auto add = [&](const char* note) { return tx.run("INSERT INTO notes (text) VALUES (?)", {note}) > 0; };
    add("before");
    tx.contain("a part", [&] {
      add("half done");
      tx.attempt([&] { return add("before"); });
    });
    add("after");
  }));
  CHECK(db->texts("SELECT text FROM notes ORDER BY 1") == std::vector<std::string>{"after", "before"});
}

TEST_CASE_METHOD(Notes, "a full disk is reported, and the change goes through once there is room") {
  REQUIRE(db->integer("PRAGMA max_page_count = 1") > 0);
  loop.scope().spawn("large", add_notes(writer, {std::string(100'000, 'x')}, committed));
  loop.advance(1min);
  CHECK(committed == 0);
  CHECK(writer.trouble().contains("full"));
  REQUIRE(db->integer("PRAGMA max_page_count = 100000") > 0);
  loop.advance(2s);
  CHECK(committed == 1);
  CHECK(writer.trouble().empty());
}

TEST_CASE_METHOD(Notes, "data survives a migration, and the older program then leaves the file alone") {
  loop.run(add_notes(writer, {"kept"}, committed));
  db.reset();
  CHECK(Database::open(path, new_schemas).value()->integer("SELECT stars FROM notes WHERE text = 'kept'") == 3);
  const auto before = read_file(path, 1 << 20).value();
  const auto refused = Database::open(path, old_schemas);
  REQUIRE_FALSE(refused);
  CHECK(refused.error().message.contains("newer"));
  CHECK(read_file(path, 1 << 20) == before);
}

TEST_CASE("a listing before the first start sees empty tables and creates nothing") {
  const test::Scratch scratch;
  CHECK(Database::open_to_read(scratch.path() / "none", old_schemas).value()->texts("SELECT * FROM notes").empty());
  CHECK(fs::is_empty(scratch.path()));
}

}  // namespace
}  // namespace crewd::store
