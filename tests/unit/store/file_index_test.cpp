#include "crewd/store/file_index.hpp"

#include <array>

#include "support/catch.hpp"
#include "support/loop.hpp"

namespace crewd::store {
namespace {

struct Indexing {
  /// Each file takes several commits, and the edit numbered `failing` throws.
  void index(FileStamps present, std::size_t failing = edits) {
    const auto read = [&](const std::string& path, bool gone) -> Task<FileEdits> {
      reads.push_back(gone ? "gone " + path : path);
      const auto apply = [failing](Transaction& /*tx*/, std::size_t at) {
        if (at == failing) throw std::runtime_error("cut short");
      };
      co_return FileEdits{edits, apply};
    };
    loop.run(index_files(writer, "notes", std::move(present), read)).value();
  }

  static constexpr std::size_t edits = 500;
  test::Loop loop;
  std::unique_ptr<Database> db = Database::open(":memory:", std::array{file_index_schema()}).value();
  Writer writer{*db, loop};
  std::vector<std::string> reads;
};

TEST_CASE_METHOD(Indexing, "only files that are new, changed or gone are read") {
  index({{"a", "1"}, {"b", "1"}, {"c", "1"}});
  reads.clear();
  index({{"a", "1"}, {"b", "2"}, {"d", "1"}});
  CHECK(reads == std::vector<std::string>{"b", "gone c", "d"});
  CHECK(stale_files(*db, "notes", {{"a", "1"}, {"b", "2"}, {"d", "1"}}).empty());
  CHECK(stale_files(*db, "others", {{"a", "1"}}).size() == 1);
}

TEST_CASE_METHOD(Indexing, "a file that was left half done is stale, whether it stays or goes") {
  CHECK_THROWS(index({{"a", "1"}}, edits - 1));
  CHECK(stale_files(*db, "notes", {{"a", "1"}}).contains("a"));
  CHECK(stale_files(*db, "notes", {}).contains("a"));
}

}  // namespace
}  // namespace crewd::store
