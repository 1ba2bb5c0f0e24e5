#include "index.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/store/ranking.hpp"
#include "crewd/store/search.hpp"
#include "crewd/tools/memory.hpp"

namespace crewd::tools {
namespace {

/// Keeps each commit, which runs on the event loop, to a few milliseconds.
constexpr std::size_t passages_per_commit = 200;
constexpr std::size_t most_passages_scored = 1000;

/// A part of one note. The stamp is stored with the last part, so a note that is left half done is indexed again.
struct NotePart {
  std::string path;
  std::string stamp;
  std::string trouble;
  bool first = true;
  std::vector<std::pair<Passage, std::string>> passages;  ///< Each with its words.
};

/// Reads changed notes, and hands them out one commit's worth at a time.
class NoteBatches {
 public:
  NoteBatches(fs::path workspace, NoteStamps changed)
      : workspace_(std::move(workspace)), changed_(std::move(changed)) {}

  [[nodiscard]] bool done() const { return changed_.empty(); }

  std::vector<NotePart> next() {
    std::vector<NotePart> parts;
    for (std::size_t size = 0; size < passages_per_commit && !done(); size += parts.back().passages.size() + 1)
      parts.push_back(next_part());
    return parts;
  }

 private:
  NotePart next_part() {
    const auto& [path, stamp] = *changed_.begin();
    NotePart part{.path = path, .first = left_.empty()};
    if (part.first) {
      const Result<std::string> text = read_note(workspace_, path);
      if (!text) part.trouble = text.error().message;
      left_ = split_passages(text.value_or(""));
    }
    for (; !left_.empty() && part.passages.size() < passages_per_commit; left_.pop_back())
      part.passages.emplace_back(left_.back(), store::search_text(left_.back().text));
    if (left_.empty()) part.stamp = changed_.extract(changed_.begin()).mapped();
    return part;
  }

  fs::path workspace_;
  NoteStamps changed_;
  std::vector<Passage> left_;
};

void forget_note(store::Transaction& tx, std::string_view agent, std::string_view path) {
  tx.run("DELETE FROM memory_words WHERE rowid IN (SELECT id FROM memory_passages WHERE agent = ? AND path = ?)",
         {agent, path});
  tx.run("DELETE FROM memory_passages WHERE agent = ? AND path = ?", {agent, path});
  tx.run("DELETE FROM memory_notes WHERE agent = ? AND path = ?", {agent, path});
}

void store_note_part(store::Transaction& tx, std::string_view agent, const NotePart& part) {
  if (part.first) forget_note(tx, agent, part.path);
  for (const auto& [passage, words] : part.passages) {
    const auto id =
        tx.insert("INSERT INTO memory_passages (agent, path, first_line, last_line, text) VALUES (?, ?, ?, ?, ?)",
                  {agent, part.path, passage.first_line, passage.last_line, passage.text});
    tx.run("INSERT INTO memory_words (rowid, words) VALUES (?, ?)", {id, words});
  }
  tx.run("REPLACE INTO memory_notes (agent, path, stamp, trouble) VALUES (?, ?, ?, ?)",
         {agent, part.path, part.stamp, part.trouble});
}

/// Takes the notes that are up to date out of `notes`, and returns those that have gone.
std::vector<std::string> compare_with_index(store::Database& db, std::string_view agent, NoteStamps& notes) {
  std::vector<std::string> gone;
  for (auto rows = db.query("SELECT path, stamp FROM memory_notes WHERE agent = ?", {agent}); rows.next();) {
    const auto note = notes.find(rows.text(0));
    if (note == notes.end()) {
      gone.push_back(rows.text(0));
    } else if (note->second == rows.view(1)) {
      notes.erase(note);
    }
  }
  return gone;
}

/// The ids of the agent's passages that have the rarest of the terms, as a JSON array.
std::string shortlist(store::Database& db, std::string_view agent, const std::vector<std::string>& terms) {
  const auto latest_matches = [&](std::string_view query, std::size_t limit) {
    return db
        .query(R"(SELECT id FROM memory_words(?) CROSS JOIN memory_passages ON id = memory_words.rowid
                  WHERE agent = ? ORDER BY memory_words.rowid DESC LIMIT ?)",
               {query, agent, limit})
        .all([](const store::Rows& row) { return row.integer(0); });
  };
  auto hits = store::rank(terms, db.integer("SELECT max(id) FROM memory_passages"), latest_matches);
  hits.resize(std::min(hits.size(), most_passages_scored));
  std::vector<std::string> ids;
  ids.reserve(hits.size());
  for (const store::Hit& hit : hits) ids.push_back(std::to_string(hit.id));
  return fmt::format("[{}]", join(ids, ","));
}

}  // namespace

store::Schema memory_schema() {
  return {"tools.memory", {R"(
    CREATE TABLE memory_notes (
      agent TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT, trouble TEXT, PRIMARY KEY (agent, path)) WITHOUT ROWID;
    CREATE TABLE memory_passages (
      id INTEGER PRIMARY KEY, agent TEXT NOT NULL, path TEXT NOT NULL, first_line INTEGER NOT NULL,
      last_line INTEGER NOT NULL, text TEXT NOT NULL);
    CREATE INDEX memory_passages_by_note ON memory_passages (agent, path);
    CREATE VIRTUAL TABLE memory_words USING fts5(words, tokenize = 'porter unicode61');
  )"}};
}

Task<Result<>> update_memory_index(store::Writer& writer, std::string agent, fs::path workspace) {
  NoteStamps notes;
  co_await offload([&] { notes = list_notes(workspace); });
  const std::vector<std::string> gone = compare_with_index(writer.db(), agent, notes);
  Result<> stored;
  if (!gone.empty()) {
    stored = co_await writer.try_commit([&](store::Transaction& tx) {
      for (const std::string& path : gone) forget_note(tx, agent, path);
    });
  }
  for (NoteBatches batches(workspace, std::move(notes)); stored && !batches.done();) {
    std::vector<NotePart> parts;
    co_await offload([&] { parts = batches.next(); });
    stored = co_await writer.try_commit([&](store::Transaction& tx) {
      for (const NotePart& part : parts) store_note_part(tx, agent, part);
    });
  }
  co_return stored;
}

std::vector<std::string> unindexed_notes(store::Database& db, std::string_view agent) {
  return db.texts("SELECT trouble FROM memory_notes WHERE agent = ? AND trouble != '' LIMIT 5", {agent});
}

std::vector<Recollection> recall(store::Database& db, std::string_view agent, const std::vector<std::string>& terms,
                                 std::int64_t limit) {
  // Among equal matches the later daily note comes first. Without the "+", FTS5 would search anew for each id.
  return db
      .query(R"(SELECT path, first_line, last_line, text
                FROM memory_words(?) CROSS JOIN memory_passages ON id = memory_words.rowid
                WHERE +memory_words.rowid IN (SELECT value FROM json_each(?))
                ORDER BY bm25(memory_words), path DESC LIMIT ?)",
             {join(terms, " OR "), shortlist(db, agent, terms), limit})
      .all([](const store::Rows& row) {
        return Recollection{row.text(0), {row.integer(1), row.integer(2), row.text(3)}};
      });
}

}  // namespace crewd::tools
