#include <fstream>
#include <random>

#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "undo/recorder.hpp"
#include "undo/restore.hpp"

namespace crewd::undo {
namespace {

struct SavedFolder {
  SavedFolder() { fs::create_directories(folder.path); }

  Snapshot snapshot(const std::string& id, Time at = system_clock().now()) const {
    return record_changes(store, folder, {{{.id = id, .at = at, .folder = folder.path}}}, at, never).value();
  }
  Exceptions undo(const std::string& id) const {
    return restore(store, store.record(id).value(), snapshot("between").listing, false);
  }
  [[nodiscard]] std::map<fs::path, std::string> contents() const {
    std::map<fs::path, std::string> all;
    for (const auto& one : fs::recursive_directory_iterator(folder.path))
      all[one] = one.is_symlink() ? "link" : read_file(one, 100).value_or("folder");
    return all;
  }

  test::Scratch scratch;
  Watched folder{fs::canonical(scratch.path()) / "folder"};
  Store store{scratch.path() / "undo" / "store"};
  std::atomic<bool> never;
};

TEST_CASE("undoing turns one by one passes back through every state") {
  std::mt19937 random(7);
  const SavedFolder saved;
  saved.snapshot("first");
  std::vector<std::map<fs::path, std::string>> states;
  for (int turn = 0; turn < 12; ++turn) {
    states.push_back(saved.contents());
    std::ofstream(saved.folder.path / "turn") << turn;
    for (int i = 0; i < 6; ++i) {
      fs::path path = saved.folder.path;
      for (auto depth = random() % 3 + 1; depth > 0; --depth) path /= random() % 2 ? "a" : "a.b";
      std::error_code ignored;
      fs::remove_all(path, ignored);
      fs::create_directories(path.parent_path(), ignored);
      if (const auto kind = random() % 4; kind == 0) {
        fs::create_symlink("/nowhere/at/all", path, ignored);
      } else if (kind > 1) {
        std::ofstream(path) << random() % 10;
      }
    }
    saved.snapshot(std::to_string(turn));
  }
  REQUIRE(saved.store.tidy(system_clock().now()));
  for (; !states.empty(); states.pop_back()) {
    CHECK(saved.undo(std::to_string(states.size() - 1)).failed.empty());
    CHECK(saved.contents() == states.back());
  }
}

TEST_CASE("what only an old record needs is dropped, and in the end the whole store") {
  const SavedFolder saved;
  const Time now = system_clock().now();
  std::mt19937 random(7);
  std::string noise(100'000, ' ');
  for (char& byte : noise) byte = static_cast<char>(random());
  std::ofstream(saved.folder.path / "file") << noise;
  saved.snapshot("first");
  for (const auto& [id, age] : {std::pair{"old", 24h * 7 + 1h}, {"recent", 24h * 7 - 1h}}) {
    std::ofstream(saved.folder.path / "file") << id;
    saved.snapshot(id, now - age);
  }
  CHECK(saved.store.bytes() > noise.size());
  REQUIRE(saved.store.tidy(now));
  CHECK(saved.store.bytes() < noise.size() / 10);
  CHECK_FALSE(saved.store.record("old"));
  saved.undo("recent");
  CHECK(read_file(saved.folder.path / "file", 10).value() == "old");

  fs::last_write_time(saved.store.path() / "listing", fs::file_time_type::clock::now() - 24h * 8);
  REQUIRE(saved.store.tidy(now));
  CHECK_FALSE(fs::exists(saved.store.path()));
}

TEST_CASE("a folder that ceases to be ignored was not created by that turn") {
  const SavedFolder saved;
  REQUIRE(write_file(saved.folder.path / "dist/out.js", "built"));
  REQUIRE(write_file(saved.folder.path / ".gitignore", "dist/\n"));
  CHECK_FALSE(saved.snapshot("first").listing.contains("dist/out.js"));
  fs::remove(saved.folder.path / ".gitignore");
  CHECK(saved.snapshot("turn").changes.size() == 1);
  saved.undo("turn");
  CHECK(fs::exists(saved.folder.path / "dist/out.js"));
}

}  // namespace
}  // namespace crewd::undo
