#include "crewd/store/file_index.hpp"

#include <algorithm>
#include <memory>

namespace crewd::store {
namespace {

/// Keeps each commit, which runs on the event loop, to a few milliseconds.
constexpr std::size_t edits_per_commit = 200;

void record_file(Transaction& tx, std::string_view collection, std::string_view path,
                 const std::optional<std::string>& stamp, std::string_view trouble) {
  if (stamp) {
    tx.run("REPLACE INTO indexed_files VALUES (?, ?, ?, ?)", {collection, path, stamp, trouble});
  } else {
    tx.run("DELETE FROM indexed_files WHERE collection = ? AND path = ?", {collection, path});
  }
}

}  // namespace

Schema file_index_schema() {
  return {"store.files", {R"(
    CREATE TABLE indexed_files (
      collection TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT, trouble TEXT, PRIMARY KEY (collection, path))
      WITHOUT ROWID;
  )"}};
}

FileStamps stale_files(Database& db, std::string_view collection, FileStamps present) {
  Rows rows = db.query("SELECT path, stamp FROM indexed_files WHERE collection = ?", {collection});
  while (const auto row = rows.next<std::pair<std::string, std::string>>()) {
    if (const auto file = present.try_emplace(row->first).first; file->second == row->second) present.erase(file);
  }
  return present;
}

Task<Result<>> index_files(Writer& writer, std::string collection, FileStamps present, FileReader read) {
  const FileStamps stale = stale_files(writer.db(), collection, std::move(present));
  std::vector<Change> batch;
  std::size_t room = edits_per_commit;
  for (auto file = stale.begin(); file != stale.end(); ++file) {
    const auto edits = std::make_shared<FileEdits>(co_await read(file->first, !file->second));
    // Recording the file counts as one more edit.
    for (std::size_t from = 0, to = 0; from <= edits->count; from = to) {
      to = std::min(from + room, edits->count + 1);
      room -= to - from;
      const bool finished = to > edits->count;
      batch.emplace_back([=, &collection](Transaction& tx) {
        for (std::size_t at = from; at < std::min(to, edits->count); ++at) edits->apply(tx, at);
        record_file(tx, collection, file->first, finished ? file->second : "partly", edits->trouble);
      });
      if (room > 0 && std::next(file) != stale.end()) continue;
      const Result<> stored = co_await writer.try_commit([&](Transaction& tx) {
        for (const Change& change : batch) change(tx);
      });
      if (!stored) co_return stored;
      batch.clear();
      room = edits_per_commit;
    }
  }
  co_return Result<>();
}

std::vector<std::string> file_troubles(Database& db, std::string_view collection) {
  return db.texts("SELECT trouble FROM indexed_files WHERE collection = ? AND trouble != '' LIMIT 5", {collection});
}

}  // namespace crewd::store
