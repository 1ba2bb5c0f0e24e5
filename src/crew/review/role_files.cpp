#include "role_files.hpp"

#include <algorithm>
#include <set>

#include <fcntl.h>
#include <unistd.h>

#include "crewd/base/log.hpp"
#include "crewd/base/words.hpp"
#include "crewd/tools/boundary.hpp"

namespace crewd::crew {
namespace {

constexpr std::size_t max_role_file_bytes = std::size_t{16} << 20;
/// No file that is small enough for a prompt has more.
constexpr std::size_t max_role_file_lines = std::size_t{2} << 20;
constexpr std::size_t most_handbook_entries = 1000;

constexpr std::pair<const char*, Scrutiny> workspace_files[] = {
    {"SOUL.md", Scrutiny::review},   {"AGENTS.md", Scrutiny::review}, {"TOOLS.md", Scrutiny::audit},
    {"IDENTITY.md", Scrutiny::none}, {"USER.md", Scrutiny::none},     {"MEMORY.md", Scrutiny::none}};

std::set<std::string> role_file_names(const RoleFolder& folder) {
  std::set<std::string> names;
  if (!folder.is_handbook) {
    for (const auto& [file, scrutiny] : workspace_files) names.emplace(file);
    return names;
  }
  std::error_code error;
  fs::recursive_directory_iterator entry(folder.root, error);
  for (; !error && entry != fs::end(entry) && names.size() < most_handbook_entries; entry.increment(error)) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else {
      names.insert(entry->path().lexically_relative(folder.root));
    }
  }
  if (!error && entry != fs::end(entry))
    log::warn("{} has over {} files and folders. A new one may go unrecorded.", folder.root.string(),
              most_handbook_entries);
  return names;
}

}  // namespace

std::vector<RoleFolder> role_folders(const config::Paths& paths, const config::Agent& agent) {
  std::vector<RoleFolder> folders{{agent.workspace}};
  if (agent.role == "ops") folders.push_back({tools::handbook_folder(paths), true});
  return folders;
}

Scrutiny scrutiny_of(const RoleFolder& folder, std::string_view file) {
  const auto* known = std::ranges::find_if(workspace_files, [&](const auto& each) { return each.first == file; });
  return folder.is_handbook || known == std::end(workspace_files) ? Scrutiny::review : known->second;
}

FileContent read_role_file(const fs::path& root, const std::string& file) {
  auto content = read_beneath(root, file, max_role_file_bytes);
  return content && !has_more_lines_than(*content, max_role_file_lines) ? FileContent(std::move(*content))
                                                                        : std::nullopt;
}

FolderContents read_role_files(const RoleFolder& folder, const FolderContents& known) {
  FolderContents contents;
  std::set<std::string> files = role_file_names(folder);
  for (const auto& [file, content] : known) files.insert(file);
  for (const std::string& file : files) {
    if (auto content = read_role_file(folder.root, file)) contents.emplace(file, std::move(*content));
  }
  return contents;
}

Result<> write_role_file(const fs::path& root, const std::string& file, const FileContent& content) {
  const fs::path path(file);
  // What cannot be read may be a link that leads nowhere, which has to go before the file can come back.
  if (!content || !read_role_file(root, file)) {
    const auto folder = open_beneath(root, path.parent_path() / ".", O_RDONLY | O_DIRECTORY);
    const std::string aside = path.filename().string() + ".undone";
    const bool moved =
        folder && (content ? ::renameat(folder->get(), path.filename().c_str(), folder->get(), aside.c_str())
                           : ::unlinkat(folder->get(), path.filename().c_str(), 0)) == 0;
    if (folder && !moved && errno != ENOENT) return system_failure(root / file);
  }
  return content ? write_beneath(root, file, *content) : Result<>();
}

FolderContents known_files(store::Database& db, const fs::path& root) {
  FolderContents contents;
  auto rows = db.query("SELECT file, content FROM crew_known_files WHERE root = ?", {root.native()});
  while (rows.next()) contents.emplace(rows.text(0), rows.text(1));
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

}  // namespace crewd::crew
