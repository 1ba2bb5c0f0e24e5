#include "crewd/store/vectors.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <queue>

#include <fmt/format.h>

namespace crewd::store {

BOOST_DESCRIBE_STRUCT(CorpusRow, (), (id, text))

namespace {

/// More would only slow the first pass, which need not be exact.
constexpr std::size_t most_sketch_bits = 768;
constexpr std::size_t closest_sketches = 400;
constexpr float highest_level = 127;

/// The signs, in whole words of 64.
std::string sketch_of(std::span<const float> vector) {
  const std::size_t bits = std::min(vector.size(), most_sketch_bits);
  std::string sketch((bits + 63) / 64 * 8, '\0');
  for (std::size_t at = 0; at < bits; ++at) {
    if (vector[at] > 0) sketch[at / 8] = static_cast<char>(sketch[at / 8] | (1 << (at % 8)));
  }
  return sketch;
}

/// A signed byte for each dimension. The scale is lost, which a cosine does not need.
std::string levels_of(std::span<const float> vector) {
  float largest = 1e-30F;
  for (const float value : vector) largest = std::max(largest, std::abs(value));
  std::string levels;
  for (const float value : vector) levels += static_cast<char>(std::lround(value / largest * highest_level));
  return levels;
}

int differing_bits(std::string_view left, std::string_view right) {
  int count = 0;
  for (std::size_t at = 0; at < left.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t one = 0;
    std::uint64_t other = 0;
    std::memcpy(&one, left.data() + at, sizeof one);
    std::memcpy(&other, right.data() + at, sizeof other);
    count += std::popcount(one ^ other);
  }
  return count;
}

double cosine(std::span<const float> query, std::string_view levels) {
  double product = 0;
  double query_square = 0;
  double level_square = 0;
  for (std::size_t at = 0; at < levels.size(); ++at) {
    const double level = static_cast<signed char>(levels[at]);
    const double value = query[at];
    product += level * value;
    query_square += value * value;
    level_square += level * level;
  }
  return product == 0 ? 0 : product / std::sqrt(query_square * level_square);
}

std::int64_t corpus_id(Database& db, std::string_view name) {
  return db.integer("SELECT id FROM corpora WHERE name = ?", {name});
}

}  // namespace

Schema vectors_schema() {
  return {"store.vectors", {R"(
    -- Every row with an id up to `done` has its vector.
    CREATE TABLE corpora (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, model TEXT NOT NULL, done INTEGER NOT NULL);
    CREATE TABLE vectors (corpus INTEGER NOT NULL, item INTEGER NOT NULL, sketch BLOB NOT NULL, levels BLOB NOT NULL);
    CREATE INDEX vector_sketches ON vectors (corpus, item, sketch);
    CREATE VIEW changed_rows (corpus, item) AS SELECT NULL, NULL WHERE 0;
    CREATE TRIGGER drop_vector INSTEAD OF INSERT ON changed_rows BEGIN
      DELETE FROM vectors WHERE corpus = (SELECT id FROM corpora WHERE name = new.corpus) AND item = new.item;
      UPDATE corpora SET done = new.item - 1 WHERE name = new.corpus AND done >= new.item;
    END;
  )"}};
}

bool has_vectors_of(Database& db, const Corpus& corpus, std::string_view model) {
  return db.text("SELECT model FROM corpora WHERE name = ?", {corpus.name}) == model;
}

void start_vectors(Transaction& tx, const Corpus& corpus, std::string_view model) {
  tx.run("DELETE FROM vectors WHERE corpus = ?", {corpus_id(tx.db(), corpus.name)});
  tx.run("REPLACE INTO corpora (name, model, done) VALUES (?, ?, 0)", {corpus.name, model});
}

std::vector<CorpusRow> rows_without_vectors(Database& db, const Corpus& corpus, std::size_t limit) {
  return db.all<CorpusRow>(
      fmt::format(R"(SELECT id, text FROM ({}) WHERE id > (SELECT done FROM corpora WHERE name = ?1)
                     AND NOT EXISTS (SELECT 1 FROM vectors WHERE corpus = ?2 AND item = id) ORDER BY id LIMIT ?3)",
                  corpus.rows),
      {corpus.name, corpus_id(db, corpus.name), limit});
}

void store_vectors(Transaction& tx, const Corpus& corpus, std::span<const CorpusRow> rows,
                   std::span<const std::vector<float>> vectors) {
  const std::int64_t id = corpus_id(tx.db(), corpus.name);
  const std::string insert = fmt::format(
      "INSERT INTO vectors SELECT ?2, id, CAST(?5 AS BLOB), CAST(?6 AS BLOB) FROM ({}) WHERE id = ?3 AND text = ?4",
      corpus.rows);
  for (std::size_t at = 0; at < rows.size(); ++at)
    tx.run(insert, {corpus.name, id, rows[at].id, rows[at].text, sketch_of(vectors[at]), levels_of(vectors[at])});
  const auto next = rows_without_vectors(tx.db(), corpus, 1);
  tx.run("UPDATE corpora SET done = ? WHERE id = ?", {next.empty() ? INT64_MAX : next.front().id - 1, id});
}

std::vector<Neighbour> nearest(Database& db, std::string_view corpus, std::span<const float> query, std::size_t limit) {
  const std::int64_t id = corpus_id(db, corpus);
  const std::string wanted = sketch_of(query);
  std::priority_queue<std::pair<int, std::int64_t>> closest;
  Rows rows = db.query("SELECT item, sketch FROM vectors WHERE corpus = ?", {id});
  // The views last until the next row.
  while (const auto row = rows.next<std::pair<std::int64_t, std::string_view>>()) {
    if (row->second.size() != wanted.size()) continue;
    const int distance = differing_bits(wanted, row->second);
    if (closest.size() == closest_sketches && distance >= closest.top().first) continue;
    closest.emplace(distance, row->first);
    if (closest.size() > closest_sketches) closest.pop();
  }
  std::vector<Neighbour> found;
  for (; !closest.empty(); closest.pop()) {
    const std::int64_t item = closest.top().second;
    const std::string levels = db.text("SELECT levels FROM vectors WHERE corpus = ? AND item = ?", {id, item});
    if (levels.size() == query.size()) found.push_back({item, cosine(query, levels)});
  }
  std::ranges::sort(found, std::greater(), &Neighbour::similarity);
  found.resize(std::min(found.size(), limit));
  return found;
}

std::vector<std::int64_t> merge_rankings(std::span<const Neighbour> by_meaning,
                                         std::span<const std::int64_t> by_words) {
  std::unordered_map<std::int64_t, double> scores;
  // Of two equal ranks, the one by meaning is a little better.
  for (double rank = 1.9; const Neighbour& each : by_meaning) scores[each.id] += 1 / rank++;
  for (double rank = 2; const std::int64_t id : by_words) scores[id] += 1 / rank++;
  std::vector<std::int64_t> ids;
  ids.reserve(scores.size());
  for (const auto& [id, score] : scores) ids.push_back(id);
  std::ranges::sort(ids, std::greater(), [&](std::int64_t id) { return std::pair(scores.at(id), id); });
  return ids;
}

}  // namespace crewd::store
