// The files that say who an agent is: which they are, what they hold, and what they were last known to hold.
// They are few and small, and are read on the event loop, inside the transaction that records them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "crewd/agent/role_files.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/review/reviews.hpp"

namespace crewd::review {

/// What an edit calls for, besides its record. Each includes the one before.
enum class Scrutiny { none, audit, review };

struct RoleFolder {
  fs::path root;
  bool is_handbook = false;
};

/// The workspace and, for Ops, the handbook.
[[nodiscard]] std::vector<RoleFolder> role_folders(const config::Paths& paths, const config::Agent& agent);
[[nodiscard]] Scrutiny scrutiny_of(const RoleFolder& folder, std::string_view file);

/// A file that is too large to record is known by one line that stands in for it, and that changes whenever it does.
[[nodiscard]] bool is_stand_in(const FileContent& content);
/// Among the files of a handbook that is too full to list, so that making it so is a change like any other.
inline constexpr const char* unlisted_files = ". (unlisted files)";

/// Links out of a workspace may be followed. Those out of the handbook never are.
[[nodiscard]] agent::LinkCheck link_check_for(store::Database& db, const fs::path& root, const config::Paths& paths);

using FolderContents = std::map<std::string, std::string>;
/// A file that cannot be opened is left out. Those that are `known` are read even if
/// the folder is too full to list. Without `links`, none is followed out of the folder.
[[nodiscard]] FolderContents read_role_files(const RoleFolder& folder, const FolderContents& known,
                                             const agent::LinkCheck& links = {});
[[nodiscard]] FileContent read_role_file(const fs::path& root, const std::string& file,
                                         const agent::LinkCheck& links = {});
/// What is there and cannot be recorded is moved aside, under a name that ends in `tag`. Returns where to, if so.
Result<fs::path> write_role_file(const fs::path& root, const std::string& file, const FileContent& content,
                                 std::int64_t tag);

/// Whether the folder was too full to list when it was last read.
[[nodiscard]] bool has_unlisted_files(store::Database& db, const fs::path& root);
[[nodiscard]] FolderContents known_files(store::Database& db, const fs::path& root);
void remember_file(store::Transaction& tx, const fs::path& root, const std::string& file, const FileContent& content);
[[nodiscard]] FileContent content_in(const FolderContents& contents, const std::string& file);

}  // namespace crewd::review
