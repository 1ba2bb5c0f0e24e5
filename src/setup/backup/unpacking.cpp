// Restoring a backup, with the crew's files if it has them.
#include <algorithm>
#include <fstream>

#include <unistd.h>

#include "crewd/base/clock.hpp"
#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/restores.hpp"
#include "crewd/setup/backup.hpp"
#include "crewd/store/backup.hpp"

#include "archive.hpp"

namespace crewd::setup {
namespace {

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
    // What was elsewhere goes back there only for the same crew, since another may still be using it.
    for (const std::string& root :
         db.texts("SELECT path FROM crew_files WHERE kind IN (?, ?) ORDER BY path", {Packed::root, Packed::config})) {
      if (find(root) != nullptr) continue;
      moves_.emplace_back(root, state == paths.state ? root : (paths.state / "restored").string() + root);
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
    const Move* move = std::ranges::count(path, "..") == 0 ? find(path.native()) : nullptr;
    return move == nullptr ? "" : move->second + path.native().substr(move->first.size());
  }

 private:
  using Move = std::pair<std::string, std::string>;

  [[nodiscard]] const Move* find(std::string_view text) const {
    const auto found = std::ranges::find_if(moves_, [&](const Move& move) {
      return text.starts_with(move.first) && std::string_view(R"(/"')").contains(text.substr(move.first.size(), 1));
    });
    return found == moves_.end() ? nullptr : &*found;
  }

  std::vector<Move> moves_;
};

class Unpacker {
 public:
  Unpacker(store::Database& db, const config::Paths& paths)
      : db_(db),
        moves_(db, paths),
        aside_(store::backup_path(paths.database(), "files-before-restore").replace_extension()) {}

  /// Links come last, so that no file is written through one.
  Result<> unpack() {
    for (const char* kinds : {"BETWEEN 4 AND 6", "= 7"}) {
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
    std::vector<std::string> notes = config_notes_;
    if (fs::exists(aside_)) notes.push_back(fmt::format("The files that it replaced are in {}", aside_.string()));
    return notes;
  }

 private:
  Result<> put(const PackedRow& row) {
    const fs::path path = moves_.of(row.path);
    if (path.empty()) return fail("it has a file outside the crew's folders: {}", row.path.string());
    if (row.kind == Packed::config) return put_config(path, moves_.in_text(row.content));
    CREWD_TRY(make_private_folder(row.kind == Packed::folder ? path : path.parent_path()));
    if (row.kind == Packed::folder) return {};
    const bool is_new = std::exchange(last_, path) != path;
    if (is_new) set_aside(path);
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

  Result<> put_config(const fs::path& path, const std::string& text) {
    if (text.contains(missing_key) && fs::exists(path)) {
      const std::string beside = path.string() + ".from-backup";
      config_notes_.push_back(
          fmt::format("{} stays, since the backup's has no keys. That one is {}", path.string(), beside));
      return write_file(beside, text);
    }
    if (text.contains(missing_key))
      config_notes_.push_back(
          fmt::format("The backup has no keys: put yours in place of {} in {}", missing_key, path.string()));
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
  fs::path aside_;
  fs::path last_;
  std::vector<std::string> config_notes_;
};

}  // namespace

Result<std::vector<std::string>> restore_crew(const fs::path& backup, const config::Paths& paths,
                                              std::span<const store::Schema> schemas) {
  std::vector<std::string> notes;
  const auto take_files = [&](const fs::path& copy) -> Result<> {
    CREWD_TRY(const auto& db, attach_copy(copy));
    if (db->integer("SELECT 1 FROM copy.sqlite_schema WHERE name = 'crew_files'") == 0) return {};
    Unpacker unpacker(*db, paths);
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
