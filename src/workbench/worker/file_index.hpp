// FileIndex: what some folders held when they were last looked at. The kernel says which have changed since, so a look
// costs nothing while nothing changes. No link is ever followed. It blocks; use from one thread at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "crewd/base/files.hpp"

namespace crewd::workbench {

struct FileState {
  enum class Kind : char { absent = '-', file = 'f', folder = 'd', link = 'l' };
  Kind kind = Kind::absent;  ///< Sockets, devices and FIFOs count as absent.
  unsigned mode = 0;
  std::uint64_t inode = 0;
  /// These are 0 for a folder. The times are in nanoseconds.
  std::int64_t size = 0;
  std::int64_t modified = 0;
  std::int64_t changed = 0;

  [[nodiscard]] static FileState of(const Descriptor& folder, const std::string& name);
  [[nodiscard]] bool is_folder() const { return kind == Kind::folder; }
  bool operator==(const FileState&) const = default;
};

class FileIndex {
 public:
  static constexpr std::size_t most_entries = 500'000;

  /// One root may lie inside another. What is `skipped` is never looked at, nor is anything in it but a root.
  FileIndex(const std::vector<std::string>& roots, const std::vector<std::string>& skipped);

  /// Adds the paths that have come, gone or changed since the last look. Fails past `most_entries`.
  Result<> look(std::set<std::string>& changes, std::vector<std::string>& problems);
  [[nodiscard]] FileState known(const fs::path& path) const;
  /// For a change that is not to be reported. Recording that it is absent has whatever is there reported as new.
  void record(const fs::path& path, const FileState& state);
  /// Only a root, or a folder that is known.
  [[nodiscard]] Result<Descriptor> open(const fs::path& folder) const;
  [[nodiscard]] bool holds(const fs::path& folder) const { return folders_.contains(folder); }
  [[nodiscard]] bool is_root(const std::string& path) const { return roots_.contains(path); }

 private:
  using Entries = std::map<std::string, FileState>;
  using Gone = std::function<void(const std::string&)>;

  void take_events();
  void watch(const std::string& folder);
  Result<Entries> list(const std::string& folder) const;
  void compare(const std::string& folder, const Entries& found, std::set<std::string>& changes);
  void set(const fs::path& path, const FileState& state, const Gone& gone);

  std::set<std::string> roots_;
  std::set<std::string> skipped_;
  std::map<std::string, Entries> folders_;
  std::size_t entries_ = 0;
  Descriptor events_;
  std::map<int, std::string> watches_;
  std::set<std::string> stale_;
  std::set<std::string> unwatched_;  ///< Past the user's quota of watches, or unreadable: these are always stale.
  std::set<std::string> unreadable_;
};

}  // namespace crewd::workbench
