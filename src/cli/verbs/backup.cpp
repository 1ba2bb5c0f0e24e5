// crewd backup and restore
#include "crewd/store/backup.hpp"

#include "crewd/config/lock.hpp"
#include "crewd/setup/backup.hpp"

#include "../state.hpp"

namespace crewd::cli {
namespace {

fs::path chosen_file(const Call& call, std::string_view occasion) {
  const fs::path usual = store::backup_path(call.paths.database(), occasion);
  const fs::path file = call.has("file") ? fs::absolute(call.text("file")).lexically_normal() : usual;
  return fs::is_directory(file) || !file.has_filename() ? file / usual.filename() : file;
}

Result<fs::path, Exit> back_up_database(const Call& call) {
  const fs::path database = call.paths.database();
  if (!fs::exists(database)) return fail("there is nothing to back up yet: {} does not exist.", database.string());
  CREWD_TRY(const auto& db, store::Database::open_foreign(database));
  if (call.has("--daily")) {
    // Nobody is watching, and a full disk would stop the gateway.
    if (fs::space(database).available / 2 < fs::file_size(database)) {
      return fail("no backup was made: the disk has less room than twice the size of {}", database.string());
    }
    return store::back_up_in_rotation(*db, database, "daily");
  }
  fs::path file = chosen_file(call, "crewd");
  CREWD_TRY(store::back_up(*db, file));
  print_aside("It holds the database alone; --all adds the config and the workspaces.\n");
  return file;
}

Result<fs::path, Exit> back_up_all(const Call& call) {
  CREWD_TRY(const auto& config, read_config(call));
  fs::path file = chosen_file(call, "crew");
  const setup::Keys keys = call.has("--keys") ? setup::Keys::included : setup::Keys::left_out;
  CREWD_TRY(const auto& notes, setup::back_up_crew(*config, app::all_schemas(), file, keys));
  for (const std::string& note : notes) print_aside(terminal::printable(note) + "\n");
  return file;
}

Outcome make_backup(const Call& call) {
  const bool all = call.has("--all") || call.has("--keys");
  if (call.has("--daily") && (all || call.has("file")))
    return fail("--daily chooses the file itself, for the database alone. Leave out one of the two.");
  CREWD_TRY(const auto& file, all ? back_up_all(call) : back_up_database(call));
  print_aside(fmt::format("Backed up and verified {} bytes:\n", fs::file_size(file)));
  print(file.string() + "\n");
  return {};
}

Outcome restore_backup(const Call& call) {
  const auto lock = config::lock_stopped_state(call.paths);
  if (!lock) return std::unexpected(lock.error());
  CREWD_TRY(const auto& notes, setup::restore_crew(fs::absolute(call.text("file")), call.paths, app::all_schemas()));
  print("Verified and restored.\n");
  for (const std::string& note : notes) print(terminal::printable(note) + "\n");
  return {};
}

}  // namespace

void add_backup_verbs(Verbs& verbs) {
  verbs.push_back({.name = "backup",
                   .summary = "Make a verified copy of the database or the whole crew, also while the gateway runs",
                   .options = {{"file", "A new file, or a folder; by default in crewd/backups", Takes::text},
                               {"--all", "With the config, workspaces and memory, but no keys"},
                               {"--keys", "As --all, with the keys"},
                               {"--daily", "As the gateway does each day: keep only the latest three of these"}},
                   .run = make_backup});
  verbs.push_back({.name = "restore",
                   .summary = "Put a backup in place, also under another home folder",
                   .options = {{"file", "The backup", Takes::text, true}},
                   .run = restore_backup});
}

}  // namespace crewd::cli
