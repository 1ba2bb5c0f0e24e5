// A backup of the whole crew: a copy of the database with one more table, which holds the files. So it is one file, and
// is checked, published and searched for forgotten text as any other backup is. These block.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "crewd/config/snapshot.hpp"
#include "crewd/store/database.hpp"

namespace crewd::setup {

enum class Keys { left_out, included };

/// Makes the new file `to`, and returns what the person should know of it.
Result<std::vector<std::string>> back_up_crew(const config::Snapshot& config, std::span<const store::Schema> schemas,
                                              const std::filesystem::path& to, Keys keys);

/// Restores a backup of either kind while no gateway runs. Paths into the old home and state folders are made to lead
/// into these. Whatever it replaces is kept. Returns what the person should know.
Result<std::vector<std::string>> restore_crew(const std::filesystem::path& backup, const config::Paths& paths,
                                              std::span<const store::Schema> schemas);

}  // namespace crewd::setup
