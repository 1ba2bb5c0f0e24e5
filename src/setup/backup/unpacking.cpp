// Restoring a backup, with the crew's files if it has them.
#include <algorithm>
#include <fstream>
#include <set>

#include <unistd.h>

#include "crewd/base/clock.hpp"
#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/restores.hpp"
#include "crewd/config/board.hpp"
#include "crewd/config/load.hpp"
#include "crewd/setup/backup.hpp"
#include "crewd/store/backup.hpp"

#include "archive.hpp"

namespace crewd::setup {
namespace {

std::set<fs::path> packed_roots(store::Database& db) {
  const auto roots = db.texts("SELECT path FROM crew_files WHERE kind IN (?, ?)", {Packed::root, Packed::config});
  return {roots.begin(), roots.end()};
}

/// The places that the config on this machine names, if there is one.
std::set<fs::path> places_in_use(const config::Paths& paths) {
  const config::Loaded loaded = config::load(paths, config::process_environment());
  std::set<fs::path> places(loaded.files.begin(), loaded.files.end());
  if (!loaded.snapshot) return places;
  places.insert(loaded.snapshot->board->root);
  for (const config::Agent& agent : loaded.snapshot->agents) places.insert({agent.workspace, agent.agent_dir});
  return places;
}

/// Where each folder of the old machine is on this one.
class Moves {
 public:
  Moves(store::Database& db, const config::Paths& paths) {
    const auto old = [&](Packed kind) { return db.text("SELECT path FROM crew_files WHERE kind = ?", {kind}); };
    const fs::path state = old(Packed::state);
    const fs::path config = old(Packed::main_config);
    moves_ = {{config, paths.config}, {config.parent_path() / "crewd.json", paths.settings()}, {state, paths.state}};
    if (config.parent_path() != state) moves_.emplace_back(config.parent_path(), paths.config.parent_path());
    moves_.emplace_back(old(Packed::home), paths.home);
    // What was elsewhere goes back there only for the same crew, since another may still be using it, and only on the
    // word of the config that is here, since a backup can name any place.
    const std::set<fs::path> in_use = state == paths.state ? places_in_use(paths) : std::set<fs::path>();
    for (const fs::path& root : packed_roots(db)) {
      if (!root.is_absolute() || find(root.native(), "/") != nullptr) continue;
      moves_.emplace_back(root, in_use.contains(root) ? root : paths.state / "restored" / root.relative_path());
      if (moves_.back().second != root)
        notes_.push_back(fmt::format("{} is restored as {}", root.string(), moves_.back().second));
    }
    const fs::path from_home = state.lexically_relative(old(Packed::home));
    if (paths.home / from_home != paths.state) moves_.emplace_back("~" / from_home, paths.state);
  }

  /// In a config or a stored value: each path that starts it, or starts a quotation.
  [[nodiscard]] std::string in_text(std::string_view text) const {
    std::string moved;
    for (std::size_t at = 0; at < text.size();) {
      const Move* move = at == 0 || text[at - 1] == '"' || text[at - 1] == '\'' ? find(text.substr(at)) : nullptr;
      moved += move != nullptr ? move->second : text.substr(at, 1);
      at += move != nullptr ? move->first.size() : 1;
    }
    return moved;
  }

  /// Empty for a path that is in none of the crew's folders.
  [[nodiscard]] fs::path of(const fs::path& path) const {
    const Move* move = std::ranges::count(path, "..") == 0 ? find(path.native(), "/") : nullptr;
    return move == nullptr ? "" : move->second + path.native().substr(move->first.size());
  }

  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  using Move = std::pair<std::string, std::string>;

  [[nodiscard]] const Move* find(std::string_view text, std::string_view ends = R"(/"')") const {
    const auto found = std::ranges::find_if(moves_, [&](const Move& move) {
      return text.starts_with(move.first) && ends.contains(text.substr(move.first.size(), 1));
    });
    return found == moves_.end() ? nullptr : &*found;
  }

  std::vector<Move> moves_;
  std::vector<std::string> notes_;
};

class Unpacker {
 public:
  Unpacker(store::Database& db, const config::Paths& paths)
      : db_(db),
        moves_(db, paths),
        roots_(packed_roots(db)),
        aside_(store::backup_path(paths.database(), "files-before-restore").replace_extension()),
        notes_(moves_.notes()) {}

  /// Whether each file can be put, before any is.
  Result<> check() {
    std::set<fs::path> folders;
    store::Rows rows = db_.query("SELECT kind, path FROM crew_files WHERE kind >= ? ORDER BY rowid", {Packed::config});
    while (const auto row = rows.next<std::pair<Packed, fs::path>>()) {
      const auto& [kind, path] = *row;
      // So nothing lies beneath a link.
      const bool has_place = roots_.contains(path) || folders.contains(path.parent_path());
      if (!has_place || moves_.of(path).empty())
        return fail("it has a file outside the crew's folders: {}", path.string());
      if (kind == Packed::folder) folders.insert(path);
    }
    return {};
  }

  /// Links come last, so that no file is written through one.
  Result<> unpack() {
    for (const char* kinds : {"IN (4, 5, 6, 8)", "= 7"}) {
      store::Rows rows = db_.query(fmt::format("SELECT * FROM crew_files WHERE kind {} ORDER BY rowid", kinds));
      while (const auto row = rows.next<PackedRow>()) {
        CREWD_TRY(put(*row));
      }
    }
    ::sync();
    std::ignore = db_.integer("BEGIN");
    std::ignore = db_.integer("DROP TABLE crew_files");
    move_stored_paths();
    std::ignore = db_.integer("COMMIT");
    return {};
  }

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> notes = notes_;
    if (fs::exists(aside_)) notes.push_back(fmt::format("The files that it replaced are in {}", aside_.string()));
    return notes;
  }

 private:
  Result<> put(const PackedRow& row) {
    const fs::path path = moves_.of(row.path);
    if (row.kind == Packed::config) return put_text(path, moves_.in_text(row.content));
    if (row.kind == Packed::folder) return put_folder(path, roots_.contains(row.path));
    // One workspace may be reached through a link in another. It has come back as a folder.
    if (row.kind == Packed::link && (holds_a_folder(path) || !folders_.contains(path.parent_path()))) return {};
    if (row.kind == Packed::masked_file && fs::exists(path)) return put_text(path, row.content);
    if (row.kind == Packed::masked_file) say_keys_are_missing(path);
    CREWD_TRY(make_private_folder(path.parent_path()));
    const bool is_new = std::exchange(last_, path) != path;
    if (is_new) set_aside(path);
    if (is_new && row.content.starts_with("SQLite format 3")) set_logs_aside(path);
    if (path.native().ends_with("-wal") || path.native().ends_with("-shm")) logs_.insert(path);
    if (row.kind == Packed::link) {
      fs::create_symlink(moves_.in_text(row.content), path);
      return {};
    }
    if (!is_new) fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
    std::ofstream file(path, std::ios::binary | std::ios::app);
    fs::permissions(path, static_cast<fs::perms>(row.mode) & fs::perms::all);
    if (!file.write(row.content.data(), std::ssize(row.content)).flush()) return system_failure(path);
    return {};
  }

  /// The owner may have made a root a link. One beneath it may be an agent's, and lead anywhere.
  Result<> put_folder(const fs::path& path, bool is_root) {
    if (!fs::is_directory(is_root ? fs::status(path) : fs::symlink_status(path))) set_aside(path);
    folders_.insert(path);
    return make_private_folder(path);
  }

  [[nodiscard]] bool holds_a_folder(const fs::path& path) const {
    const auto next = folders_.lower_bound(path);
    return next != folders_.end() && (*next / "").native().starts_with((path / "").native());
  }

  /// SQLite would replay a later log onto a database that has been put back.
  void set_logs_aside(const fs::path& database) const {
    for (const char* suffix : {"-wal", "-shm"}) {
      if (const fs::path log = database.native() + suffix; !logs_.contains(log)) set_aside(log);
    }
  }

  void say_keys_are_missing(const fs::path& path) {
    notes_.push_back(fmt::format("The backup has no keys: put yours in place of {} in {}", missing_key, path.string()));
  }

  Result<> put_text(const fs::path& path, const std::string& text) {
    if (text.contains(missing_key) && fs::exists(path)) {
      const std::string beside = path.string() + ".from-backup";
      notes_.push_back(fmt::format("{} stays, since the backup's has no keys. That one is {}", path.string(), beside));
      return write_file(beside, text);
    }
    if (text.contains(missing_key)) say_keys_are_missing(path);
    set_aside(path);
    return write_file(path, text);
  }

  void set_aside(const fs::path& path) const {
    if (!fs::exists(fs::symlink_status(path))) return;
    const fs::path kept = aside_ / path.relative_path();
    fs::create_directories(kept.parent_path());
    fs::copy(path, kept, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    fs::remove_all(path);
  }

  void move_stored_paths() {
    for (const auto& [table, column] : db_.all<std::pair<std::string, std::string>>(
             R"(SELECT t.name, c.name FROM pragma_table_list AS t, pragma_table_info(t.name, 'copy') AS c
                WHERE t.schema = 'copy' AND t.type = 'table'
                  AND c.name IN ('root', 'file_root', 'folder', 'path', 'repository', 'subject', 'always_subject', 'target'))")) {
      for (const std::string& old :
           db_.texts(fmt::format(R"(SELECT DISTINCT {1} FROM "{0}" WHERE {1} GLOB '/*')", table, column))) {
        std::ignore = db_.integer(fmt::format(R"(UPDATE OR IGNORE "{0}" SET {1} = ? WHERE {1} = ?)", table, column),
                                  {moves_.in_text(old), old});
      }
    }
  }

  store::Database& db_;
  Moves moves_;
  std::set<fs::path> roots_;
  std::set<fs::path> folders_;  ///< Those that have been put, by their new paths.
  std::set<fs::path> logs_;     ///< The same for the logs of SQLite databases.
  fs::path aside_;
  fs::path last_;
  std::vector<std::string> notes_;
};

}  // namespace

Result<std::vector<std::string>> restore_crew(const fs::path& backup, const config::Paths& paths,
                                              std::span<const store::Schema> schemas) {
  std::vector<std::string> notes;
  const auto take_files = [&](const fs::path& copy) -> Result<> {
    CREWD_TRY(const auto& db, attach_copy(copy));
    if (db->integer("SELECT 1 FROM copy.sqlite_schema WHERE name = 'crew_files'") == 0) return {};
    Unpacker unpacker(*db, paths);
    if (const Result<> fit = unpacker.check(); !fit)
      return fail("{} cannot be restored, and nothing was changed: {}", backup.string(), fit.error().message);
    Result<> unpacked;
    try {
      unpacked = unpacker.unpack();
    } catch (const std::runtime_error& error) {
      unpacked = fail("{}", error.what());
    }
    notes = unpacker.notes();
    if (unpacked) return {};
    return fail("only some files were restored, and not the database: {}\n{}", unpacked.error().message,
                join(notes, "\n"));
  };
  const auto amend = [&](const fs::path& copy) -> Result<> {
    CREWD_TRY(take_files(copy));
    CREWD_TRY(const auto& db, store::Database::open(copy, schemas));
    chat::note_restore(*db, system_clock().now());
    return {};
  };
  CREWD_TRY(const auto& kept, store::restore(backup, paths.database(), schemas, amend));
  if (!kept.empty()) notes.push_back(fmt::format("The database that it replaced is kept as {}", kept.string()));
  return notes;
}

}  // namespace crewd::setup
