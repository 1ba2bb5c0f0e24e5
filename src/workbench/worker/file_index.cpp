#include "file_index.hpp"

#include <array>
#include <cstring>
#include <memory>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

namespace crewd::workbench {
namespace {

std::int64_t nanoseconds_in(const timespec& time) {
  constexpr std::int64_t latest = 9'000'000'000;
  return std::clamp<std::int64_t>(time.tv_sec, 0, latest) * 1'000'000'000 + time.tv_nsec;
}

}  // namespace

FileState FileState::of(const Descriptor& folder, const std::string& name) {
  struct stat status{};
  if (::fstatat(folder.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) return {};
  const unsigned mode = status.st_mode & 0777U;
  if (S_ISDIR(status.st_mode)) return {Kind::folder, mode, status.st_ino};
  if (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode)) return {};
#ifdef __APPLE__
  const std::array times{status.st_mtimespec, status.st_ctimespec};
#else
  const std::array times{status.st_mtim, status.st_ctim};
#endif
  return {S_ISREG(status.st_mode) ? Kind::file : Kind::link,
          mode,
          status.st_ino,
          status.st_size,
          nanoseconds_in(times[0]),
          nanoseconds_in(times[1])};
}

FileIndex::FileIndex(const std::vector<std::string>& roots, const std::vector<std::string>& skipped)
    : roots_(roots.begin(), roots.end()), skipped_(skipped.begin(), skipped.end()), stale_(roots_) {
  for (const std::string& root : roots) folders_[root];
#ifdef __linux__
  events_ = Descriptor(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
#endif
}

void FileIndex::watch(const std::string& folder) {
  int watch = -1;
#ifdef __linux__
  // A write through a mapping shows only when the file is closed.
  watch = ::inotify_add_watch(
      events_.get(), folder.c_str(),
      IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_ONLYDIR);
#endif
  if (watch < 0) {
    unwatched_.insert(folder);
  } else {
    watches_[watch] = folder;
  }
}

void FileIndex::take_events() {
  stale_.merge(std::exchange(unwatched_, {}));
#ifdef __linux__
  std::array<char, 16384> bytes;  // NOLINT(cppcoreguidelines-pro-type-member-init): read() fills it
  for (ssize_t size = 0; (size = ::read(events_.get(), bytes.data(), bytes.size())) > 0;) {
    inotify_event event{};
    for (const char* at = bytes.data(); at < bytes.data() + size; at += sizeof event + event.len) {
      std::memcpy(&event, at, sizeof event);
      if ((event.mask & IN_Q_OVERFLOW) != 0) {
        for (const auto& [folder, entries] : folders_) stale_.insert(folder);
      }
      const auto watched = watches_.find(event.wd);
      if (watched == watches_.end()) continue;
      stale_.insert(watched->second);
      // Two writes within one tick of the clock leave the same times.
      if ((event.mask & IN_MODIFY) != 0 && event.len > 0) {
        const fs::path file = fs::path(watched->second) / (at + sizeof event);
        if (known(file).kind == FileState::Kind::file) folders_[watched->second][file.filename()].changed = 0;
      }
      if ((event.mask & IN_IGNORED) != 0) watches_.erase(watched);
    }
  }
#endif
}

Result<Descriptor> FileIndex::open(const fs::path& folder) const {
  if (!holds(folder)) return fail("its folder is gone");
  fs::path root = folder;
  while (!is_root(root)) root = root.parent_path();
  return open_beneath(root, folder.lexically_relative(root) / ".", O_RDONLY | O_DIRECTORY, Links::refused);
}

Result<FileIndex::Entries> FileIndex::list(const std::string& folder) const {
  CREWD_TRY(const Descriptor& opened, open(folder));
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::fdopendir(::fcntl(opened.get(), F_DUPFD_CLOEXEC, 0)), ::closedir);
  if (!listing || ::faccessat(opened.get(), ".", X_OK, 0) != 0) return system_failure(folder);
  Entries found;
  while (const dirent* entry = ::readdir(listing.get())) {
    const std::string name = entry->d_name;
    const std::string path = folder + "/" + name;
    if (name == "." || name == ".." || skipped_.contains(path) || is_root(path)) continue;
    if (const FileState state = FileState::of(opened, name); state != FileState()) found[name] = state;
  }
  return found;
}

Result<> FileIndex::look(std::set<std::string>& changes, std::vector<std::string>& problems) {
  // A folder sorts before those in it, so what has gone with it is not looked for.
  for (take_events(); !stale_.empty() && entries_ <= most_entries;) {
    const std::string folder = std::move(stale_.extract(stale_.begin()).value());
    if (!holds(folder)) continue;
    watch(folder);
    std::error_code absent;
    const Result<Entries> found = list(folder);
    if (found || (is_root(folder) && !fs::exists(folder, absent) && !absent)) {
      unreadable_.erase(folder);
      compare(folder, found.value_or(Entries()), changes);
    } else {
      // It must not pass for an empty one.
      unwatched_.insert(folder);
      if (fs::exists(folder, absent) && unreadable_.insert(folder).second) problems.push_back(found.error().message);
    }
  }
  if (entries_ > most_entries) return fail("its folders hold over {} files", most_entries);
  return {};
}

void FileIndex::compare(const std::string& folder, const Entries& found, std::set<std::string>& changes) {
  const Gone note = [&](const std::string& path) { changes.insert(path); };
  Entries differing;
  const Entries& before = folders_.at(folder);
  for (const auto& [name, state] : before) {
    if (!found.contains(name)) differing[name] = {};
  }
  for (const auto& [name, state] : found) {
    if (const auto old = before.find(name); old == before.end() || old->second != state) differing[name] = state;
  }
  for (const auto& [name, state] : differing) {
    note(folder + "/" + name);
    set(folder + "/" + name, state, note);
  }
}

FileState FileIndex::known(const fs::path& path) const {
  const auto folder = folders_.find(path.parent_path());
  if (folder == folders_.end()) return {};
  const auto entry = folder->second.find(path.filename());
  return entry == folder->second.end() ? FileState() : entry->second;
}

void FileIndex::record(const fs::path& path, const FileState& state) {
  set(path, state, [](const std::string& /*path*/) {});
  if (state == FileState()) stale_.insert(path.parent_path());
}

void FileIndex::set(const fs::path& path, const FileState& state, const Gone& gone) {
  if (state.is_folder()) {
    folders_[path];
    stale_.insert(path);
  } else if (holds(path)) {
    for (const auto& [name, inner] : Entries(folders_.at(path))) {
      gone(path / name);
      set(path / name, {}, gone);
    }
    folders_.erase(path);
  }
  Entries& entries = folders_.at(path.parent_path());
  entries_ -= entries.erase(path.filename());
  if (state == FileState()) return;
  entries[path.filename()] = state;
  ++entries_;
}

}  // namespace crewd::workbench
