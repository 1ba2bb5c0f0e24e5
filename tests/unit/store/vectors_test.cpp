#include "crewd/store/vectors.hpp"

#include <random>

#include "support/loop.hpp"

namespace crewd::store {
namespace {

struct Embedded {
  test::Loop loop;
  std::unique_ptr<Database> db = Database::open(":memory:", std::array{vectors_schema(), Schema{"notes", {R"(
    CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT);
    CREATE TRIGGER note_changed AFTER UPDATE ON notes BEGIN INSERT INTO changed_rows VALUES ('notes', old.id); END;
    WITH RECURSIVE ids (id) AS (SELECT 1 UNION SELECT id + 1 FROM ids WHERE id < 2000)
    INSERT INTO notes SELECT id, 'note' FROM ids)"}}})
                                     .value();
  Writer writer{*db, loop};
  Corpus corpus{"notes", "SELECT id, text FROM notes"};
  std::vector<CorpusRow> rows;
  std::vector<std::vector<float>> vectors;

  Embedded() {
    change([&](Transaction& tx) { start_vectors(tx, corpus, "model"); });
    rows = rows_without_vectors(*db, corpus, 2000);
    std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): seeded on purpose.
    vectors.resize(rows.size(), std::vector<float>(100));
    for (auto& vector : vectors)
      std::ranges::generate(vector, [&] { return static_cast<float>(random() % 201) - 100; });
  }
  void change(const Change& what) { loop.run(writer.commit(what)); }
  void embed_all() {
    change([&](Transaction& tx) { store_vectors(tx, corpus, rows, vectors); });
  }
  void edit(int id) {
    change([&](Transaction& tx) { tx.run("UPDATE notes SET text = 'other' WHERE id = ?", {id}); });
  }
};

}  // namespace

TEST_CASE_METHOD(Embedded, "a vector is nearest to itself, among more than are compared in full") {
  embed_all();
  for (const std::size_t at : {0U, 999U, 1999U}) {
    const auto found = nearest(*db, "notes", vectors[at], 3);
    REQUIRE(found.size() == 3);
    CHECK(found[0].id == rows[at].id);
    CHECK(found[0].similarity > 0.999);
    CHECK(found[1].similarity < 0.5);
  }
  CHECK(nearest(*db, "notes", std::vector<float>(99, 1), 3).empty());
  CHECK(nearest(*db, "unknown", vectors[0], 3).empty());
}

TEST_CASE_METHOD(Embedded, "a row that changes while it is embedded, or afterwards, keeps no vector of its old text") {
  edit(7);
  embed_all();
  edit(5);
  const auto left = rows_without_vectors(*db, corpus, 10);
  REQUIRE(left.size() == 2);
  CHECK(std::pair(left[0].id, left[1].id) == std::pair<std::int64_t, std::int64_t>(5, 7));
  CHECK(db->integer("SELECT count(*) FROM vectors") == 1998);
}

TEST_CASE("what both rankings have comes first, then the leader of each") {
  CHECK(merge_rankings(std::vector<Neighbour>{{1}, {2}, {3}}, std::vector<std::int64_t>{4, 2, 5}) ==
        std::vector<std::int64_t>{2, 1, 4, 3, 5});
}

}  // namespace crewd::store
