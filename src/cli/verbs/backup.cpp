// crewd backup and restore
#include "crewd/store/backup.hpp"

#include "crewd/config/lock.hpp"

#include "../state.hpp"

namespace crewd::cli {
namespace {

Result<fs::path> back_up_as_asked(const Call& call, store::Database& db) {
  const fs::path database = call.paths.database();
  if (call.has("--daily")) {
    if (call.has("file")) return fail("--daily chooses the file itself. Leave out one of the two.");
    // Nobody is watching, and a full disk would stop the gateway.
    if (fs::space(database).available / 2 < fs::file_size(database)) {
      return fail("no backup was made: the disk has less room than twice the size of {}", database.string());
    }
    return store::back_up_in_rotation(db, database, "daily");
  }
  const fs::path usual = store::backup_path(database, "crewd");
  fs::path file = call.has("file") ? fs::absolute(call.text("file")) : usual;
  if (fs::is_directory(file)) file /= usual.filename();
  CREWD_TRY(store::back_up(db, file));
  return file;
}

Outcome make_backup(const Call& call) {
  const fs::path database = call.paths.database();
  if (!fs::exists(database)) return fail("there is nothing to back up yet: {} does not exist.", database.string());
  CREWD_TRY(const auto& db, store::Database::open_foreign(database));
  CREWD_TRY(const auto& file, back_up_as_asked(call, *db));
  print_aside(fmt::format("Backed up and verified {} bytes:\n", fs::file_size(file)));
  print(file.string() + "\n");
  return {};
}

Outcome restore_backup(const Call& call) {
  const auto lock = config::lock_stopped_state(call.paths);
  if (!lock) return std::unexpected(lock.error());
  CREWD_TRY(const auto& kept,
            store::restore(fs::absolute(call.text("file")), call.paths.database(), app::all_schemas()));
  print("Verified and restored.\n");
  if (!kept.empty()) print(fmt::format("The database that it replaced is kept as {}\n", kept.string()));
  return {};
}

}  // namespace

void add_backup_verbs(Verbs& verbs) {
  verbs.push_back({.name = "backup",
                   .summary = "Make a verified copy of the database, also while the gateway runs",
                   .options = {{"file", "A new file, or a folder; by default in crewd/backups", Takes::text},
                               {"--daily", "As the gateway does each day: keep only the latest three of these"}},
                   .run = make_backup});
  verbs.push_back({.name = "restore",
                   .summary = "Put a backup in the database's place",
                   .options = {{"file", "The backup", Takes::text, true}},
                   .run = restore_backup});
}

}  // namespace crewd::cli
