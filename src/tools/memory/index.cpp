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

void forget_note(store::Transaction& tx, std::string_view agent, std::string_view path) {
  tx.run("DELETE FROM memory_words WHERE rowid IN (SELECT id FROM memory_passages WHERE agent = ? AND path = ?)",
         {agent, path});
  tx.run("DELETE FROM memory_passages WHERE agent = ? AND path = ?", {agent, path});
}

void store_passage(store::Transaction& tx, std::string_view agent, std::string_view path, const Passage& passage) {
  const auto id = tx.insert("memory_passages", passage, {{"agent", agent}, {"path", path}});
  tx.run("INSERT INTO memory_words (rowid, words) VALUES (?, ?)", {id, store::search_text(passage.text)});
}

/// Blocks. The first edit forgets the note, and each further one stores a passage. They go in from the end:
/// a search for a very common word sees only the rows stored last, and those should be the top of the note.
store::FileEdits note_edits(std::string agent, std::string path, const Result<std::string>& text) {
  std::vector<Passage> passages = split_passages(text ? *text : std::string_view());
  return {.count = 1 + passages.size(),
          .apply =
              [agent = std::move(agent), path = std::move(path), passages = std::move(passages)](store::Transaction& tx,
                                                                                                 std::size_t at) {
                at == 0 ? forget_note(tx, agent, path) : store_passage(tx, agent, path, passages[passages.size() - at]);
              },
          .trouble = text ? "" : text.error().message};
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
  )"}};
}

Task<Result<>> update_memory_index(store::Writer& writer, std::string agent, fs::path workspace) {
  auto notes = co_await offload([&] { return list_notes(workspace); });
  const auto read = [&](const std::string& path, bool gone) -> Task<store::FileEdits> {
    co_return co_await offload([&] { return note_edits(agent, path, gone ? "" : read_note(workspace, path)); });
  };
  co_return co_await store::index_files(writer, collection_of(agent), std::move(notes), read);
}

std::vector<std::string> unindexed_notes(store::Database& db, std::string_view agent) {
  return store::file_troubles(db, collection_of(agent));
}

std::vector<MemoryHit> recall(store::Database& db, std::string_view agent, const std::vector<std::string>& terms,
                              std::int64_t limit) {
  // Among equal matches the later daily note comes first. Without the "+", FTS5 would search anew for each id.
  return db.all<MemoryHit>(R"(SELECT path, first_line, last_line, text
                FROM memory_words(?) CROSS JOIN memory_passages ON id = memory_words.rowid
                WHERE +memory_words.rowid IN (SELECT value FROM json_each(?))
                ORDER BY bm25(memory_words), path DESC LIMIT ?)",
                           {join(terms, " OR "), shortlist(db, agent, terms), limit});
}

}  // namespace crewd::tools
