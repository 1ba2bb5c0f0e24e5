#include "index.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "crewd/base/text.hpp"
#include "crewd/store/ranking.hpp"
#include "crewd/store/search.hpp"
#include "crewd/tools/memory.hpp"

namespace crewd::tools {

BOOST_DESCRIBE_STRUCT(Passage, (), (first_line, last_line, text))
BOOST_DESCRIBE_STRUCT(MemoryHit, (), (path, passage))

namespace {

constexpr std::size_t most_passages_scored = 1000;

std::string collection_of(std::string_view agent) { return fmt::format("memory:{}", agent); }

/// The ids of a note's passages, by the hash of their text.
using IndexedPassages = std::unordered_multimap<std::size_t, std::int64_t>;

IndexedPassages passages_indexed(store::Database& db, std::string_view agent, std::string_view path) {
  IndexedPassages indexed;
  auto rows = db.query("SELECT text, id FROM memory_passages WHERE agent = ? AND path = ?", {agent, path});
  while (const auto row = rows.next<std::pair<std::string, std::int64_t>>())
    indexed.emplace(std::hash<std::string>()(row->first), row->second);
  return indexed;
}

void forget_passage(store::Transaction& tx, std::int64_t id) {
  tx.run("DELETE FROM memory_words WHERE rowid = ?", {id});
  tx.run("DELETE FROM memory_passages WHERE id = ?", {id});
}

void store_passage(store::Transaction& tx, std::string_view agent, std::string_view path, const Passage& passage) {
  const auto id = tx.insert("memory_passages", passage, {{"agent", agent}, {"path", path}});
  tx.run("INSERT INTO memory_words (rowid, words) VALUES (?, ?)", {id, store::search_text(passage.text)});
}

/// Blocks. A passage whose text is unchanged keeps its row, and so its vector. New ones go in from the end: a search
/// for a very common word sees only the rows stored last, and those should be the top of the note.
store::FileEdits note_edits(std::string agent, std::string path, const Result<std::string>& text,
                            IndexedPassages indexed) {
  std::vector<Passage> passages = split_passages(text ? *text : std::string_view());
  std::ranges::reverse(passages);
  std::vector<std::int64_t> ids;
  for (const Passage& passage : passages) {
    const auto row = indexed.extract(std::hash<std::string>()(passage.text));
    ids.push_back(row ? row.mapped() : 0);
  }
  for (const auto& [hash, id] : indexed) ids.push_back(id);
  const std::size_t count = ids.size();
  const auto apply = [agent = std::move(agent), path = std::move(path), passages = std::move(passages),
                      ids = std::move(ids)](store::Transaction& tx, std::size_t at) {
    if (at >= passages.size()) return forget_passage(tx, ids[at]);
    if (ids[at] == 0) return store_passage(tx, agent, path, passages[at]);
    tx.run("UPDATE memory_passages SET first_line = ?, last_line = ? WHERE id = ?",
           {passages[at].first_line, passages[at].last_line, ids[at]});
  };
  return {count, apply, text ? "" : text.error().message};
}

/// The ids of the agent's passages that have the rarest of the terms, as a JSON array.
std::string shortlist(store::Database& db, std::string_view agent, const std::vector<std::string>& terms) {
  const auto latest_matches = [&](std::string_view query, std::size_t limit) {
    return db.all<std::int64_t>(R"(SELECT id FROM memory_words(?) CROSS JOIN memory_passages ON id = memory_words.rowid
                  WHERE agent = ? ORDER BY memory_words.rowid DESC LIMIT ?)",
                                {query, agent, limit});
  };
  auto hits = store::rank(terms, db.integer("SELECT max(id) FROM memory_passages"), latest_matches);
  hits.resize(std::min(hits.size(), most_passages_scored));
  return fmt::format("[{}]", fmt::join(hits | std::views::transform(&store::Hit::id), ","));
}

}  // namespace

store::Schema memory_schema() {
  return {"tools.memory",
          {R"(
    CREATE TABLE memory_notes (
      agent TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT, trouble TEXT, PRIMARY KEY (agent, path)) WITHOUT ROWID;
    CREATE TABLE memory_passages (
      id INTEGER PRIMARY KEY, agent TEXT NOT NULL, path TEXT NOT NULL, first_line INTEGER NOT NULL,
      last_line INTEGER NOT NULL, text TEXT NOT NULL);
    CREATE INDEX memory_passages_by_note ON memory_passages (agent, path);
    CREATE VIRTUAL TABLE memory_words USING fts5(words, tokenize = 'porter unicode61');
  )",
           R"(
    INSERT INTO indexed_files SELECT 'memory:' || agent, path, stamp, trouble FROM memory_notes;
    DROP TABLE memory_notes;
  )",
           R"(
    CREATE TRIGGER passage_added AFTER INSERT ON memory_passages
    BEGIN INSERT INTO changed_rows VALUES ('memory:' || new.agent, new.id); END;
    CREATE TRIGGER passage_changed AFTER UPDATE OF text ON memory_passages
    BEGIN INSERT INTO changed_rows VALUES ('memory:' || old.agent, old.id); END;
    CREATE TRIGGER passage_deleted AFTER DELETE ON memory_passages
    BEGIN INSERT INTO changed_rows VALUES ('memory:' || old.agent, old.id); END;
  )"}};
}

Task<Result<>> update_memory_index(store::Writer& writer, std::string agent, fs::path workspace, Extras extras) {
  auto notes = co_await offload([&] { return list_notes(workspace, extras); });
  const auto read = [&](const std::string& path, bool gone) -> Task<store::FileEdits> {
    auto indexed = passages_indexed(writer.db(), agent, path);
    co_return co_await offload(
        [&] { return note_edits(agent, path, gone ? "" : read_note(workspace, path, extras), std::move(indexed)); });
  };
  co_return co_await store::index_files(writer, collection_of(agent), std::move(notes), read);
}

std::vector<std::string> unindexed_notes(store::Database& db, std::string_view agent) {
  return store::file_troubles(db, collection_of(agent));
}

store::Corpus memory_corpus(std::string_view agent) {
  return {collection_of(agent), "SELECT id, text FROM memory_passages WHERE 'memory:' || agent = ?1"};
}

std::vector<MemoryHit> recall(store::Database& db, std::string_view agent, const std::vector<std::string>& terms,
                              std::span<const store::Neighbour> by_meaning, std::size_t limit) {
  // Among equal matches the later daily note comes first. Without the "+", FTS5 would search anew for each id.
  const auto by_words = db.all<std::int64_t>(R"(SELECT id
                FROM memory_words(?) CROSS JOIN memory_passages ON id = memory_words.rowid
                WHERE +memory_words.rowid IN (SELECT value FROM json_each(?))
                ORDER BY bm25(memory_words), path DESC LIMIT ?)",
                                             {join(terms, " OR "), shortlist(db, agent, terms), limit});
  std::vector<MemoryHit> hits;
  for (const std::int64_t id : store::merge_rankings(by_meaning, by_words)) {
    if (hits.size() == limit) break;
    if (auto hit = db.first<MemoryHit>("SELECT * FROM memory_passages WHERE id = ? AND agent = ?", {id, agent}))
      hits.push_back(std::move(*hit));
  }
  return hits;
}

}  // namespace crewd::tools
