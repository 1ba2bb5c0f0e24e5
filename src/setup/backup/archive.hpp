// The table of files in a backup of the whole crew.
#pragma once

#include <filesystem>
#include <memory>

#include "crewd/store/database.hpp"

namespace crewd::setup {

/// Stored as numbers. The first four say where the crew was, and come first.
enum class Packed {
  home = 0,
  state = 1,
  main_config = 2,
  root = 3,
  config = 4,
  folder = 5,
  file = 6,
  link = 7,
  masked_file = 8
};

/// A large file has several rows, in order.
struct PackedRow {
  Packed kind = Packed::file;
  std::filesystem::path path;
  int mode = 0;
  std::string content;  ///< For a link, its target.
};
BOOST_DESCRIBE_STRUCT(PackedRow, (), (kind, path, mode, content))

/// Stands for each key in a config that was backed up without them. As an unset variable, it opens nothing.
inline constexpr std::string_view missing_key = "${KEY_NOT_IN_BACKUP}";

/// Puts `missing_key` in place of each secret that this process knows. False when there is none.
bool take_keys_out(std::string& text);
/// The same in the database that is attached as `copy`, where a key may have been pasted into a chat.
void take_keys_out(store::Database& db);

/// A connection that may write to the file as `copy`, whatever version its tables have.
inline Result<std::unique_ptr<store::Database>> attach_copy(const std::filesystem::path& file) {
  CREWD_TRY(auto&& db, store::Database::open(":memory:", {}));
  std::ignore = db->integer("ATTACH ? AS copy", {file});
  return std::move(db);
}

}  // namespace crewd::setup
