#include "crewd/store/backup.hpp"

#include <algorithm>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"

namespace crewd::store {
namespace {

constexpr std::size_t kept_in_rotation = 3;
constexpr std::string_view replaced_occasion = "before-restore";

fs::path backup_folder(const fs::path& database) { return database.parent_path() / "backups"; }

bool is_for(const fs::path& file, std::string_view occasion) { return file.filename().string().starts_with(occasion); }

/// A database file that is being made. Unless it is published, it goes.
class Draft {
 public:
  explicit Draft(const fs::path& final_name) : path_(final_name.string() + ".partial-" + random_id(6)) {}
  ~Draft() {
    std::error_code gone;
    fs::remove(path_, gone);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

  Result<> copy(Database& db) const {
    // SQLite would create it readable by others.
    if (auto made = write_file(path_, ""); !made) return made;
    try {
      if (auto sound = verify(db); !sound) return sound;
      (void)db.integer("VACUUM INTO ?", {path_.native()});
      const auto copied = Database::open_foreign(path_);
      return copied ? verify(**copied) : std::unexpected(copied.error());
    } catch (const Failure& failure) {
      return failure.is_damage() ? fail("{}: {}", damage_found, failure.what()) : fail("{}", failure.what());
    }
  }

  Result<> publish(const fs::path& name) const {
    if (auto synced = sync(path_); !synced) return synced;
    if (::rename(path_.c_str(), name.c_str()) != 0) return system_failure(name);
    return sync(name.parent_path());
  }

 private:
  static Result<> verify(Database& db) {
    const std::string verdict = db.text("PRAGMA integrity_check(1)");
    if (verdict != "ok") return fail("{}: {}", damage_found, excerpt(verdict, 200));
    if (db.integer("SELECT 1 FROM sqlite_schema WHERE name = 'schema_versions'") == 0)
      return fail("it is not a database of crewd's");
    return {};
  }

  static Result<> sync(const fs::path& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file || ::fsync(file.get()) != 0) return system_failure(path);
    return {};
  }

  fs::path path_;
};

/// Byte for byte, because what is being replaced may be too damaged to open.
Result<fs::path> set_aside(const fs::path& database) {
  if (!fs::exists(database)) return {};
  fs::path kept = backup_path(database, replaced_occasion);
  if (auto made = make_private_folder(kept.parent_path()); !made) return std::unexpected(made.error());
  fs::copy_file(database, kept);
  if (const fs::path log = database.string() + "-wal"; fs::exists(log)) fs::copy_file(log, kept.string() + "-wal");
  return kept;
}

}  // namespace

std::vector<Backup> list_backups(const fs::path& database) {
  std::vector<Backup> backups;
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(backup_folder(database), absent)) {
    struct stat status{};
    if (file.extension() != ".sqlite" || ::stat(file.c_str(), &status) != 0) continue;
    backups.push_back({file, Time(std::chrono::seconds(status.st_mtime))});
  }
  // One that was made under a fast clock must not stay the latest until that time comes.
  const Time soon = system_clock().now() + 1min;
  std::ranges::sort(backups, std::greater<>(), [&](const Backup& backup) {
    return std::tuple(backup.made_at < soon, backup.made_at, backup.path.stem());
  });
  return backups;
}

std::string restore_advice(const fs::path& database) {
  for (const auto& [path, made_at] : list_backups(database)) {
    if (is_for(path, replaced_occasion)) continue;
    return fmt::format("Stop the gateway, run `crewd restore {}`, and start it again. That backup is from {}.",
                       path.string(), iso_time(made_at));
  }
  return fmt::format(
      "There is no backup in {}. Stop the gateway, and run `crewd restore` with one of your own, or move the database "
      "away to start with an empty one.",
      backup_folder(database).string());
}

fs::path backup_path(const fs::path& database, std::string_view occasion) {
  const std::string stem = fmt::format("{}-{}", occasion, replace_all(iso_time(system_clock().now()), ":", ""));
  const fs::path folder = backup_folder(database);
  fs::path path = folder / (stem + ".sqlite");
  for (int count = 2; fs::exists(path); ++count) path = folder / fmt::format("{}-{}.sqlite", stem, count);
  return path;
}

Result<> back_up(Database& db, const fs::path& to, const Amend& amend) {
  if (fs::exists(to)) return fail("{} exists already. Choose another name.", to.string());
  const Draft draft(to);
  Result<> copied = draft.copy(db);
  if (copied && amend) copied = amend(draft.path());
  if (!copied) return fail("no backup was made: {}", copied.error().message);
  return draft.publish(to);
}

Result<fs::path> back_up_in_rotation(Database& db, const fs::path& database, std::string_view occasion) {
  std::error_code ignored;
  // What a backup that was killed has left.
  for (const fs::path& file : fs::directory_iterator(backup_folder(database), ignored)) {
    if (is_for(file, occasion) && file.filename().string().contains(".partial-")) fs::remove(file, ignored);
  }
  fs::path file = backup_path(database, occasion);
  if (auto made = back_up(db, file); !made) return std::unexpected(made.error());
  std::size_t kept = 1;
  for (const Backup& older : list_backups(database)) {
    if (older.path != file && is_for(older.path, occasion) && ++kept > kept_in_rotation)
      fs::remove(older.path, ignored);
  }
  return file;
}

Result<fs::path> restore(const fs::path& backup, const fs::path& database, std::span<const Schema> schemas,
                         const Amend& amend) {
  const auto refuse = [&](const Error& why) {
    return fail("{} cannot be restored, and nothing was changed: {}", backup.string(), why.message);
  };
  std::error_code absent;
  if (!fs::is_regular_file(backup, absent)) return refuse({"there is no such file."});
  const Draft draft(database);
  const auto source = Database::open_foreign(backup);
  if (!source) return refuse(source.error());
  if (auto copied = draft.copy(**source); !copied) return refuse(copied.error());
  if (auto opened = Database::open(draft.path(), schemas); !opened) return refuse(opened.error());
  CREWD_TRY(amend ? amend(draft.path()) : Result<>());

  auto kept = set_aside(database);
  if (!kept) return kept;
  // The old log would be replayed onto the new file.
  for (const char* suffix : {"-wal", "-shm"}) fs::remove(database.string() + suffix);
  if (auto published = draft.publish(database); !published) return std::unexpected(published.error());
  return kept;
}

}  // namespace crewd::store
