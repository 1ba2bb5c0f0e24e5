// The files that say who an agent is: which they are, what they hold, and what they were last known to hold.
// They are few and small, and are read on the event loop, inside the transaction that records them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "crewd/base/files.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/crew/reviews.hpp"

namespace crewd::crew {

/// What an edit calls for, besides its record. Each includes the one before.
enum class Scrutiny { none, audit, review };

struct RoleFolder {
  fs::path root;
  bool is_handbook = false;
};

/// The workspace and, for Ops, the handbook.
[[nodiscard]] std::vector<RoleFolder> role_folders(const config::Paths& paths, const config::Agent& agent);
[[nodiscard]] Scrutiny scrutiny_of(const RoleFolder& folder, std::string_view file);

using FolderContents = std::map<std::string, std::string>;
/// A file that cannot be read is left out, as it is from the prompt. Those that are `known` are read even if
/// the folder is too full to list.
[[nodiscard]] FolderContents read_role_files(const RoleFolder& folder, const FolderContents& known);
[[nodiscard]] FileContent read_role_file(const fs::path& root, const std::string& file);
Result<> write_role_file(const fs::path& root, const std::string& file, const FileContent& content);

[[nodiscard]] FolderContents known_files(store::Database& db, const fs::path& root);
void remember_file(store::Transaction& tx, const fs::path& root, const std::string& file, const FileContent& content);
[[nodiscard]] FileContent content_in(const FolderContents& contents, const std::string& file);

}  // namespace crewd::crew
