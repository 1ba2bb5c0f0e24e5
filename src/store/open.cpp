// Opening a database and bringing its tables up to date.
#include <algorithm>

#include <sqlite3.h>

#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"
#include "crewd/store/backup.hpp"
#include "crewd/store/database.hpp"

namespace crewd::store {
namespace {

using Opened = Result<std::unique_ptr<Database>>;

template <class Open>
Opened naming_the_file(const fs::path& path, Open open) {
  try {
    Opened opened = open();
    if (!opened) return fail("{}: {}", path.string(), opened.error().message);
    return opened;
  } catch (const Failure& failure) {
    return fail("{}: {}", path.string(), failure.what());
  }
}

bool has_versions(Database& db) {
  return db.integer("SELECT 1 FROM sqlite_schema WHERE name = 'schema_versions'") != 0;
}

/// Even a read-only connection would create a log and its index, or write to the index that is there.
std::string traceless_uri(const fs::path& path) {
  const std::string name =
      replace_all(replace_all(replace_all(fs::absolute(path).native(), "%", "%25"), "?", "%3F"), "#", "%23");
  std::error_code absent;
  const std::string real = fs::weakly_canonical(path, absent);
  const char* option = !fs::exists(real + "-wal", absent)  ? "?immutable=1"
                       : fs::exists(real + "-shm", absent) ? "?readonly_shm=1"
                                                           : "";
  return "file://" + name + option;
}

}  // namespace

Opened Database::open(const fs::path& path, std::span<const Schema> schemas) {
  return naming_the_file(path, [&]() -> Opened {
    std::unique_ptr<Database> db(new Database(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE));
    // Closing would otherwise fold the log into a file that we have refused.
    sqlite3_db_config(db->handle_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    CREWD_TRY(const auto& current, db->is_current(schemas));
    if (!current && has_versions(*db)) {
      if (auto saved = back_up_in_rotation(*db, path, "before-upgrade"); !saved)
        return fail("it needs an upgrade, and has been left untouched because {}", saved.error().message);
    }
    sqlite3_db_config(db->handle_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
    db->execute(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
        "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -1000; PRAGMA journal_size_limit = 8388608;"
        "PRAGMA secure_delete = ON;");
    if (!current) db->migrate(schemas);
    // Another process's lock must not stall the event loop: the writer reports it and tries again.
    sqlite3_busy_timeout(db->handle_, 50);
    return db;
  });
}

Opened Database::open_to_read(const fs::path& path, std::span<const Schema> schemas) {
  return naming_the_file(path, [&]() -> Opened {
    std::error_code unreadable;
    if (fs::exists(path, unreadable) || unreadable) {
      std::unique_ptr<Database> db(new Database(path, SQLITE_OPEN_READONLY));
      CREWD_TRY(const auto& current, db->is_current(schemas));
      if (current) return db;
      if (has_versions(*db)) {
        // An older gateway may still be using the file. A database with no name is a temporary file.
        std::unique_ptr<Database> copy(new Database("", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE));
        sqlite3_backup* copying = sqlite3_backup_init(copy->handle_, "main", db->handle_, "main");
        const int copied = copying == nullptr ? sqlite3_errcode(copy->handle_) : sqlite3_backup_step(copying, -1);
        sqlite3_backup_finish(copying);
        if (copied != SQLITE_DONE) {
          return fail(
              "it was written by an older crewd, and no copy could be made to read it ({}). Start `crewd gateway` once "
              "to upgrade it",
              sqlite3_errstr(copied));
        }
        copy->migrate(schemas);
        return copy;
      }
    }
    return open(":memory:", schemas);
  });
}

Opened Database::open_foreign(const fs::path& path) {
  return naming_the_file(path, [&]() -> Opened {
    return std::unique_ptr<Database>(new Database(traceless_uri(path), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI));
  });
}

Result<bool> Database::is_current(std::span<const Schema> schemas) {
  if (!has_versions(*this)) return false;
  std::size_t current = 0;
  for (const auto& [name, version] :
       all<std::pair<std::string, std::size_t>>("SELECT name, version FROM schema_versions")) {
    const auto schema = std::ranges::find(schemas, name, &Schema::name);
    if (schema == schemas.end() || version > schema->steps.size()) {
      return fail(
          "it was written by a newer crewd (its {} tables are at version {}) and has been left untouched. "
          "Run the newer crewd",
          name, version);
    }
    if (version == schema->steps.size()) ++current;
  }
  return current == schemas.size();
}

void Database::migrate(std::span<const Schema> schemas) {
  execute(
      "BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS schema_versions (name TEXT PRIMARY KEY, version INTEGER NOT NULL)");
  for (const auto& [name, steps] : schemas) {
    const auto done = integer("SELECT version FROM schema_versions WHERE name = ?", {name});
    for (const char* step : std::span(steps).subspan(static_cast<std::size_t>(done))) execute(step);
    run("REPLACE INTO schema_versions VALUES (?, ?)", {name, steps.size()});
  }
  execute("COMMIT");
}

}  // namespace crewd::store
