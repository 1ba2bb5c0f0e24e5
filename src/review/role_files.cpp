#include "role_files.hpp"

#include <algorithm>
#include <set>

#include <fcntl.h>
#include <unistd.h>

#include "crewd/base/log.hpp"
#include "crewd/base/stamp.hpp"
#include "crewd/base/words.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/review/role_links.hpp"

namespace crewd::review {
namespace {

constexpr std::size_t max_role_file_bytes = std::size_t{16} << 20;
/// No file that is small enough for a prompt has more.
constexpr std::size_t max_role_file_lines = std::size_t{2} << 20;
constexpr std::size_t most_handbook_entries = 10'000;
constexpr std::size_t most_folder_bytes = std::size_t{64} << 20;
constexpr std::string_view stand_in_mark = "[Too much to record: ";

constexpr std::pair<const char*, Scrutiny> workspace_files[] = {
    {"SOUL.md", Scrutiny::review},   {"AGENTS.md", Scrutiny::review}, {"TOOLS.md", Scrutiny::audit},
    {"IDENTITY.md", Scrutiny::none}, {"USER.md", Scrutiny::none},     {"MEMORY.md", Scrutiny::none}};

std::string why_unlisted() {
  return fmt::format("it has over {} files and folders, or a folder that cannot be listed", most_handbook_entries);
}

std::set<std::string> role_file_names(const RoleFolder& folder) {
  std::set<std::string> names;
  if (!folder.is_handbook) {
    for (const auto& [file, scrutiny] : workspace_files) names.emplace(file);
    return names;
  }
  std::error_code error;
  fs::recursive_directory_iterator entry(folder.root, error);
  if (error == std::errc::no_such_file_or_directory) return names;
  for (std::size_t seen = 0; !error && entry != fs::end(entry) && seen < most_handbook_entries;
       ++seen, entry.increment(error)) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::error_code ignored; !entry->is_directory(ignored)) {
      names.insert(entry->path().lexically_relative(folder.root));
    }
  }
  if (!error && entry == fs::end(entry)) return names;
  log::warn("Ops cannot write to {} while {}.", folder.root.string(), why_unlisted());
  names.insert(unlisted_files);
  return names;
}

FileContent read_within(const fs::path& root, const std::string& file, std::size_t room,
                        const agent::LinkCheck& links) {
  if (file == unlisted_files) return fmt::format("{}{}]\n", stand_in_mark, why_unlisted());
  auto content =
      agent::read_workspace_file(root, file, std::min(room, max_role_file_bytes), links).value_or(std::nullopt);
  // A file must not pass for the stand-in of what it has replaced.
  if (content && !has_more_lines_than(*content, max_role_file_lines) && !content->starts_with(stand_in_mark))
    return content;
  std::error_code error;
  const auto size = fs::file_size(root / file, error);
  if (error || !open_beneath(root, file, O_RDONLY)) return std::nullopt;
  return fmt::format("{}{} bytes, version {}]\n", stand_in_mark, size, stamp_of(root / file));
}

}  // namespace

std::vector<RoleFolder> role_folders(const config::Paths& paths, const config::Agent& agent) {
  std::vector<RoleFolder> folders{{agent.workspace}};
  if (agent.role == "ops") folders.push_back({permissions::handbook_folder(paths), true});
  return folders;
}

Scrutiny scrutiny_of(const RoleFolder& folder, std::string_view file) {
  const auto* known = std::ranges::find_if(workspace_files, [&](const auto& each) { return each.first == file; });
  return folder.is_handbook || known == std::end(workspace_files) ? Scrutiny::review : known->second;
}

agent::LinkCheck link_check_for(store::Database& db, const fs::path& root, const config::Paths& paths) {
  return root == permissions::handbook_folder(paths) ? agent::LinkCheck() : role_link_check(db);
}

bool is_stand_in(const FileContent& content) { return content && content->starts_with(stand_in_mark); }

FileContent read_role_file(const fs::path& root, const std::string& file, const agent::LinkCheck& links) {
  return read_within(root, file, max_role_file_bytes, links);
}

FolderContents read_role_files(const RoleFolder& folder, const FolderContents& known, const agent::LinkCheck& links) {
  std::set<std::string> files = role_file_names(folder);
  for (const auto& [file, content] : known) {
    if (file != unlisted_files) files.insert(file);
  }
  FolderContents contents;
  std::size_t room = most_folder_bytes;
  for (const std::string& file : files) {
    FileContent content = read_within(folder.root, file, room, links);
    if (!content) continue;
    room -= std::min(room, content->size());
    contents.emplace(file, std::move(*content));
  }
  return contents;
}

Result<fs::path> write_role_file(const fs::path& root, const std::string& file, const FileContent& content,
                                 std::int64_t tag) {
  const fs::path path(file);
  const std::string name = path.filename();
  const FileContent present = read_role_file(root, file);
  // What cannot be read may also be a link that leads nowhere, which has to go before the file can come back.
  const bool keeps = !present || is_stand_in(present);
  fs::path kept;
  if (const auto folder = open_beneath(root, path.parent_path() / ".", O_RDONLY | O_DIRECTORY);
      folder && (keeps || !content)) {
    const std::string aside = fmt::format(".undone-{}", tag);
    const int failed = keeps ? ::renameat(folder->get(), name.c_str(), folder->get(), aside.c_str())
                             : ::unlinkat(folder->get(), name.c_str(), 0);
    if (failed != 0 && errno != ENOENT) return system_failure(root / file);
    if (failed == 0 && keeps) kept = root / path.parent_path() / aside;
  }
  CREWD_TRY(content ? write_beneath(root, file, *content) : Result<>());
  return kept;
}

bool has_unlisted_files(store::Database& db, const fs::path& root) {
  return db.integer("SELECT 1 FROM crew_known_files WHERE root = ? AND file = ?", {root.native(), unlisted_files}) != 0;
}

FolderContents known_files(store::Database& db, const fs::path& root) {
  FolderContents contents;
  auto rows = db.query("SELECT file, content FROM crew_known_files WHERE root = ?", {root.native()});
  while (auto row = rows.next<std::pair<std::string, std::string>>()) contents.insert(std::move(*row));
  return contents;
}

void remember_file(store::Transaction& tx, const fs::path& root, const std::string& file, const FileContent& content) {
  if (content) {
    tx.run("REPLACE INTO crew_known_files VALUES (?, ?, ?)", {root.native(), file, *content});
  } else {
    tx.run("DELETE FROM crew_known_files WHERE root = ? AND file = ?", {root.native(), file});
  }
}

FileContent content_in(const FolderContents& contents, const std::string& file) {
  const auto found = contents.find(file);
  return found == contents.end() ? std::nullopt : FileContent(found->second);
}

}  // namespace crewd::review
