#include "traces.hpp"

#include <algorithm>
#include <set>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crewd/agent/turn.hpp"
#include "crewd/base/files.hpp"
#include "crewd/review/reviews.hpp"
#include "crewd/tools/habits.hpp"

namespace crewd::app {
namespace {

constexpr std::size_t piece_bytes = std::size_t{256} << 10;
/// Pieces overlap by more than a line of the log.
constexpr std::size_t piece_overlap = 8192;
constexpr std::size_t most_files_in_folder = 20'000;
constexpr std::uintmax_t largest_workspace_file = std::uintmax_t{4} << 20;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

/// The regular files beneath a folder, the nearest first. Links and stores of packages or history are passed over,
/// and so is `own`: closing a file there would release this process's locks on it.
std::vector<fs::path> files_in(const fs::path& root, const fs::path& own) {
  std::vector<fs::path> files;
  std::vector<fs::path> folders{root};
  for (std::size_t next = 0; next < folders.size() && next + files.size() < most_files_in_folder; ++next) {
    std::error_code failed;
    if (fs::equivalent(folders[next], own, failed)) continue;
    for (fs::directory_iterator each(folders[next], failed); !failed && each != fs::directory_iterator();
         each.increment(failed)) {
      std::error_code gone;
      const fs::file_type type = each->symlink_status(gone).type();
      const fs::path name = each->path().filename();
      if (type == fs::file_type::regular) files.push_back(each->path().lexically_relative(root));
      if (type == fs::file_type::directory && name != ".git" && name != "node_modules") folders.push_back(each->path());
    }
  }
  return files;
}

/// Whether the file quotes what is forgotten. Overwriting moves no byte, so the file may be growing meanwhile.
bool search_file(const fs::path& root, const fs::path& name, const Erasure& erasure, Removal removal) {
  const auto file =
      open_beneath(root, name, (removal == Removal::remove ? O_RDWR : O_RDONLY) | O_NONBLOCK, Links::refused);
  struct stat status{};
  if (!file || ::fstat(file->get(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  if (Time(std::chrono::seconds(status.st_mtime + 1)) < erasure.since()) return false;
  bool found = false;
  std::string piece(piece_bytes + piece_overlap, '\0');
  for (off_t at = 0; at < status.st_size; at += static_cast<off_t>(piece_bytes)) {
    const ssize_t size = ::pread(file->get(), piece.data(), piece.size(), at);
    if (size <= 0) break;
    for (const auto [from, to] : erasure.quotations().find({piece.data(), static_cast<std::size_t>(size)})) {
      if (removal == Removal::preview) return true;
      const std::string stars(to - from, '*');
      found |= ::pwrite(file->get(), stars.data(), stars.size(), at + static_cast<off_t>(from)) > 0;
    }
  }
  return found;
}

/// A message's files are saved under its id, or under their own when an agent asks for one.
std::set<std::string> attachment_folders(const Erasure& erasure) {
  static constexpr std::string_view label = ", fileId ";
  std::set<std::string> folders;
  for (const Forgotten& each : erasure.all()) {
    folders.insert(each.message);
    for (const std::string& text : each.texts) {
      for (std::size_t at = text.find(label); at != std::string::npos; at = text.find(label, at)) {
        at += label.size();
        folders.insert(text.substr(at, text.find(']', at) - at));
      }
    }
  }
  return folders;
}

bool remove_beneath(const fs::path& root, const fs::path& name) {
  const auto folder = open_beneath(root, name.parent_path(), O_RDONLY | O_DIRECTORY, Links::refused);
  return folder && ::unlinkat(folder->get(), name.filename().c_str(), 0) == 0;
}

}  // namespace

Traces find_traces(const config::Snapshot& config, const Erasure& erasure, Removal removal) {
  Traces traces;
  const auto search_ours = [&](const fs::path& root, const fs::path& folder) {
    for (const fs::path& name : files_in(root / folder, config.paths.own())) {
      if (search_file(root, folder / name, erasure, removal)) traces.ours.push_back(root / folder / name);
    }
  };
  const auto search_outputs = [&](const fs::path& scratch) {
    for (const fs::path& of_agent : entries_of(scratch)) search_ours(scratch, of_agent.filename() / "output");
  };
  search_ours(config.paths.state, config.paths.log().parent_path().filename());
  std::set<fs::path> workspaces{agent::task_folder(config.paths, "").parent_path()};
  for (const config::Agent& each : config.agents) workspaces.insert(each.workspace);
  // A private conversation has a workspace of its own, and a visitor's has its own scratch folders too.
  for (const fs::path& conversation : entries_of(agent::conversation_folder(config.paths, ""))) {
    workspaces.insert(conversation / "workspace");
    search_outputs(conversation / "scratch");
  }
  search_outputs(config.paths.own() / "scratch");
  const std::set<std::string> attachments = attachment_folders(erasure);
  for (const fs::path& root : workspaces) {
    for (const fs::path& name : files_in(root, config.paths.own())) {
      std::error_code gone;
      if (name.parent_path().parent_path() == "attachments" && attachments.contains(name.parent_path().filename())) {
        (removal == Removal::preview || remove_beneath(root, name) ? traces.ours : traces.left).push_back(root / name);
      } else if (tools::is_taken_note(name)) {
        if (search_file(root, name, erasure, removal)) traces.ours.push_back(root / name);
      } else if (fs::file_size(root / name, gone) <= largest_workspace_file &&
                 search_file(root, name, erasure, Removal::preview)) {
        traces.left.push_back(root / name);
      }
    }
  }
  if (search_file(config.paths.state, review::preferences_file, erasure, Removal::preview))
    traces.left.push_back(config.paths.state / review::preferences_file);
  return traces;
}

}  // namespace crewd::app
