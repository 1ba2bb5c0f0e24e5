#include "snapshot.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <memory>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crewd/base/git.hpp"

namespace crewd::undo {
namespace {

constexpr std::size_t most_entries = 200'000;
constexpr std::size_t longest_saved_path = 2000;
/// Outside a `.git`, whose packs are large but never change.
constexpr std::uint64_t largest_saved_file = std::uint64_t{100} << 20;

struct Facts {
  mode_t mode = 0;
  std::uint64_t size = 0;
  std::uint64_t stamp = 0;
  Time touched;
  bool is_fresh = false;  ///< Another write within this tick of the file system's clock would not show.
};

Facts facts_of(const struct stat& status, Time now) {
#ifdef __APPLE__
  const timespec changed = status.st_ctimespec;
#else
  const timespec changed = status.st_ctim;
#endif
  std::uint64_t stamp = status.st_ino;
  for (const auto part : std::array<std::int64_t, 4>{changed.tv_sec, changed.tv_nsec, status.st_mtime, status.st_size})
    stamp = stamp * 0x9E3779B97F4A7C15U + static_cast<std::uint64_t>(part);
  const Time touched(std::chrono::seconds(changed.tv_sec) + Duration(changed.tv_nsec / 1'000'000));
  const Duration tick = changed.tv_nsec == 0 ? 2s : 20ms;
  return {status.st_mode, static_cast<std::uint64_t>(status.st_size), stamp, touched, now - touched < tick};
}

/// Lists a folder, the shallowest entries first. A file that differs from `known` is listed as unsaved,
/// and any other without its content.
class Walk {
 public:
  Walk(const Store& store, const Watched& folder, const Listing& known, const std::atomic<bool>& stop)
      : store_(store), folder_(folder), known_(known), stop_(stop) {
    found.reserve(known.size());
  }

  struct Found {
    std::string path;
    Entry entry;
    Facts facts;
    const Entry* known = nullptr;
  };
  std::vector<Found> found;

  Result<> run() {
    std::error_code ignored;
    if (fs::exists(folder_.path, ignored) && !list("", 1))
      return fail("it cannot be read, or holds over {} files at its top", most_entries);
    for (; !waiting_.empty() && !stop_; waiting_.pop_front()) {
      const auto [index, rules] = waiting_.front();
      const std::string path = found[index].path;
      CREWD_TRY(const auto& skip, is_ignored(found[index], rules));
      if (skip || !list(path, rules)) found[index].entry = {.kind = Kind::unsaved_folder, .stamp = skip ? rules : 0};
    }
    if (stop_) return fail("the gateway is stopping");
    return {};
  }

 private:
  /// `rules` stands for the .gitignore files above. False when the folder must be left out.
  bool list(const std::string& path, std::uint64_t rules) {
    if (path.size() > longest_saved_path || found.size() >= most_entries) return false;
    Descriptor opened = open_folder(path);
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(opened ? ::fdopendir(opened.get()) : nullptr, ::closedir);
    if (!folder) return false;
    const int descriptor = opened.release();
    const std::size_t first = found.size();
    const std::string prefix = path.empty() ? "" : path + "/";
    for (const dirent* item = nullptr; (errno = 0, item = ::readdir(folder.get()));) {
      const std::string_view name = item->d_name;
      struct stat status{};
      if (name == "." || name == "..") continue;
      if (::fstatat(descriptor, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 && errno != ENOENT) break;
      if (found.size() >= most_entries) {
        errno = E2BIG;
        break;
      }
      const Facts facts = facts_of(status, now_);
      if (name == ".gitignore") rules += facts.stamp;
      std::string full;
      full.reserve(prefix.size() + name.size());
      full.append(prefix).append(name);
      add(std::move(full), facts, descriptor, item->d_name);
    }
    if (errno != 0) {
      found.resize(first);
      return false;
    }
    for (std::size_t i = first; i < found.size(); ++i) {
      if (found[i].entry.kind == Kind::folder) waiting_.emplace_back(i, rules);
    }
    return true;
  }

  /// Folders of one parent come one after another.
  Descriptor open_folder(const std::string& path) {
    constexpr int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    if (const std::string_view parent = parent_of(path); !parent_ || parent != parent_path_) {
      parent_ = open_beneath(folder_.path, parent, flags, Links::refused).value_or(Descriptor());
      parent_path_ = parent;
    }
    const std::string name = path.empty() ? "." : path.substr(path.rfind('/') + 1);
    return Descriptor(::openat(parent_.get(), name.c_str(), flags | O_NOFOLLOW));
  }

  void add(std::string path, const Facts& facts, int folder, const char* name) {
    const auto old = known_.find(path);
    const Entry* known = old == known_.end() ? nullptr : &old->second;
    Entry entry{.mode = facts.mode & 0777U};
    if (folder_.closed.contains(path)) {
      entry = {.kind = Kind::unsaved_folder};
    } else if (S_ISDIR(facts.mode)) {
      entry.kind = Kind::folder;
    } else if (S_ISREG(facts.mode)) {
      const bool same = known && known->kind == Kind::file && known->stamp == facts.stamp;
      entry = {same ? Kind::file : Kind::unsaved_file, entry.mode, facts.size, facts.stamp};
    } else if (S_ISLNK(facts.mode)) {
      std::array<char, 4096> target{};
      const auto size = ::readlinkat(folder, name, target.data(), target.size());
      if (size > 0) entry = {.kind = Kind::link, .content = {target.data(), static_cast<std::size_t>(size)}};
    }
    if (entry.kind != Kind::absent) found.push_back({std::move(path), std::move(entry), facts, known});
  }

  /// A folder that has been saved stays so, whatever a turn writes in .gitignore.
  Result<bool> is_ignored(const Found& folder, std::uint64_t rules) {
    if (!git_folder_of(folder.path).empty() || (folder.known && folder.known->kind == Kind::folder)) return false;
    if (folder.known && folder.known->kind == Kind::unsaved_folder && folder.known->stamp == rules) return true;
    if (!ignores_) {
      CREWD_TRY(store_.prepare());
      ignores_.emplace(Git::Setting{store_.path(), folder_.path},
                       std::vector<std::string>{"check-ignore", "--no-index", "--stdin", "-z", "-v", "-n"});
    }
    ignores_->write("./" + folder.path + '\0');
    std::array<std::string, 4> fields;
    for (std::string& field : fields) field = ignores_->read_until('\0');
    if (ignores_->failed()) return std::unexpected(ignores_->finish().error());
    const std::string& pattern = fields[2];
    return !pattern.empty() && !pattern.starts_with('!');
  }

  const Store& store_;
  const Watched& folder_;
  const Listing& known_;
  const std::atomic<bool>& stop_;
  Time now_ = system_clock().now();
  std::deque<std::pair<std::size_t, std::uint64_t>> waiting_;
  std::string parent_path_;
  Descriptor parent_;
  std::optional<Git> ignores_;
};

/// The smallest first, while they fit in the limit and in a quarter of the free disk.
std::vector<Walk::Found*> files_to_save(const Store& store, std::vector<Walk::Found>& found) {
  std::vector<Walk::Found*> files;
  std::uint64_t room = most_bytes_saved;
  for (Walk::Found& one : found) {
    if (one.entry.kind == Kind::file) room -= std::min(room, one.entry.size);
    if (one.entry.kind == Kind::unsaved_file &&
        (one.entry.size <= largest_saved_file || !git_folder_of(one.path).empty()))
      files.push_back(&one);
  }
  std::error_code unknown;
  room = std::min<std::uint64_t>(room, fs::space(store.path().parent_path().parent_path(), unknown).available / 4);
  std::ranges::sort(files, {}, [](const Walk::Found* one) { return one->entry.size; });
  std::size_t count = 0;
  for (; count < files.size() && files[count]->entry.size <= room; ++count) room -= files[count]->entry.size;
  files.resize(count);
  return files;
}

/// One that cannot be read stays unsaved.
void import_file(Git& git, const fs::path& root, Walk::Found& file, std::string& buffer) {
  const Result<Descriptor> source = open_beneath(root, file.path, O_RDONLY, Links::refused);
  if (!source) return;
  git.write(fmt::format("blob\nmark :1\ndata {}\n", file.entry.size));
  bool whole = true;
  for (std::uint64_t left = file.entry.size; left > 0 && !git.failed();) {
    const std::size_t wanted = std::min<std::uint64_t>(left, buffer.size());
    const auto count = ::read(source->get(), buffer.data(), wanted);
    // Git has been promised this many bytes.
    whole &= count > 0;
    const std::size_t size = count > 0 ? static_cast<std::size_t>(count) : wanted;
    git.write({buffer.data(), size});
    left -= size;
  }
  git.write("\nget-mark :1\n");
  std::string blob = git.read_until('\n');
  if (whole) {
    file.entry = {Kind::file, file.entry.mode, file.entry.size, file.facts.is_fresh ? 0 : file.entry.stamp,
                  std::move(blob)};
  }
}

Result<std::uint64_t> import_files(const Store& store, const fs::path& root, const std::vector<Walk::Found*>& files,
                                   const std::atomic<bool>& stop) {
  if (files.empty()) return 0;
  CREWD_TRY(store.prepare());
  Git git({store.path()}, {"fast-import", "--quiet", "--depth=0"});
  std::string buffer(std::size_t{64} << 10, '\0');
  std::uint64_t bytes = 0;
  for (Walk::Found* file : files) {
    if (stop) return fail("the gateway is stopping");
    if (git.failed()) break;
    import_file(git, root, *file, buffer);
    bytes += file->entry.size;
  }
  if (const Result<std::string> ended = git.finish(); !ended) return std::unexpected(ended.error());
  return bytes;
}

bool is_beneath_unsaved(const Listing& listing, std::string_view path) {
  while (!(path = parent_of(path)).empty()) {
    if (const auto found = listing.find(std::string(path)); found != listing.end())
      return found->second.kind == Kind::unsaved_folder;
  }
  return false;
}

}  // namespace

Result<Snapshot> take_snapshot(const Store& store, const Watched& folder, const std::atomic<bool>& stop) {
  std::optional<Listing> stored = store.listing();
  const bool is_first = !stored;
  Listing known = std::move(stored).value_or(Listing());
  Walk walk(store, folder, known, stop);
  CREWD_TRY(walk.run());
  CREWD_TRY(const auto& added, import_files(store, folder.path, files_to_save(store, walk.found), stop));

  const auto is_as_known = [](const Walk::Found& one) {
    if (one.entry.kind == Kind::file && one.entry.content.empty()) return true;
    return one.known && one.known->same_as(one.entry) && one.known->stamp == one.entry.stamp;
  };
  if (!is_first && walk.found.size() == known.size() && std::ranges::all_of(walk.found, is_as_known))
    return Snapshot{.listing = std::move(known)};

  Snapshot snapshot{.bytes_added = added, .differs = true};
  for (Walk::Found& one : walk.found) {
    const Entry before = one.known ? *one.known : Entry{};
    if (one.entry.kind == Kind::file && one.entry.content.empty()) one.entry = before;
    // A large file that now fits has not changed.
    const bool untouched = before.stamp == one.facts.stamp;
    if (!is_first && !untouched && !before.same_as(one.entry) && !is_beneath_unsaved(known, one.path))
      snapshot.changes.push_back({one.path, before, one.entry, S_ISDIR(one.facts.mode) ? Time() : one.facts.touched});
    snapshot.listing.emplace(std::move(one.path), std::move(one.entry));
  }
  for (const auto& [path, entry] : known) {
    if (!snapshot.listing.contains(path) && !is_beneath_unsaved(snapshot.listing, path))
      snapshot.changes.push_back({path, entry});
  }
  // Agents that share a folder may see different parts of it, and a folder may cease to be ignored.
  std::erase_if(snapshot.changes, [](const Change& one) {
    return one.before.is_folder() && one.after.is_folder() && one.before.kind != one.after.kind;
  });
  std::ranges::sort(snapshot.changes, {}, &Change::path);
  return snapshot;
}

Result<std::vector<std::string>> left_out_of(const Store& store, const Watched& folder) {
  const Listing nothing;
  const std::atomic<bool> never;
  Walk walk(store, folder, nothing, never);
  CREWD_TRY(walk.run());
  for (Walk::Found* file : files_to_save(store, walk.found)) file->entry.kind = Kind::file;
  std::vector<std::string> paths;
  for (const Walk::Found& one : walk.found) {
    if (!one.entry.is_saved() && !folder.closed.contains(one.path))
      paths.push_back(one.path + (one.entry.kind == Kind::unsaved_folder ? "/" : ""));
  }
  return paths;
}

}  // namespace crewd::undo
