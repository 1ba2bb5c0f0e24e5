// Copies of the database. These block, and the source may be in use by another process.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/store/database.hpp"

namespace crewd::store {

/// In the error of a backup that has failed for this reason.
inline constexpr std::string_view damage_found = "the database is damaged";

struct Backup {
  std::filesystem::path path;
  Time made_at;
};

/// Every copy in the folder `backups` beside the database, the latest first. Those that a restore set aside are among
/// them, and may be damaged.
[[nodiscard]] std::vector<Backup> list_backups(const std::filesystem::path& database);

/// What to do about a damaged database, as a sentence that names the backup to restore.
[[nodiscard]] std::string restore_advice(const std::filesystem::path& database);

/// A name that is free in the folder `backups` beside the database: "<occasion>-<UTC time>.sqlite".
[[nodiscard]] std::filesystem::path backup_path(const std::filesystem::path& database, std::string_view occasion);

/// Changes a verified copy before it is put in its place.
using Amend = std::function<Result<>(const std::filesystem::path& copy)>;

/// Copies one moment of `db` to a new file for the user alone. The file appears only once it is verified and synced.
Result<> back_up(Database& db, const std::filesystem::path& to, const Amend& amend = {});

/// Backs up `db`, which is at `database`, and then deletes all but the latest three backups made for this occasion.
/// Returns the new file.
Result<std::filesystem::path> back_up_in_rotation(Database& db, const std::filesystem::path& database,
                                                  std::string_view occasion);

/// Replaces a database that nobody has open, once the backup has proved sound and fit for these schemas.
/// Returns where the replaced one is kept; empty when there was none.
Result<std::filesystem::path> restore(const std::filesystem::path& backup, const std::filesystem::path& database,
                                      std::span<const Schema> schemas, const Amend& amend = {});

}  // namespace crewd::store
