#include "restore.hpp"

#include <algorithm>
#include <ranges>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crewd/base/async.hpp"
#include "crewd/base/git.hpp"
#include "crewd/base/text.hpp"

namespace crewd::undo {
namespace {

constexpr std::uint64_t largest_merged_file = std::uint64_t{4} << 20;

/// The path from the `.git` that holds it.
std::string_view within_git(std::string_view path) { return path.substr(git_folder_of(path).size()); }

/// Objects never change, and a later commit may need any of them.
bool is_git_object(std::string_view path) {
  return !git_folder_of(path).empty() && within_git(path).contains("/objects/");
}

/// `git status` and `git fetch` rewrite these, with no work of a person's in them.
bool is_git_cache(std::string_view path) {
  const std::string_view inner = within_git(path);
  return !git_folder_of(path).empty() && (inner.ends_with("/index") || inner.ends_with("/FETCH_HEAD"));
}

class Restorer {
 public:
  Restorer(const Store& store, fs::path root, Listing now, bool force)
      : store_(store), root_(std::move(root)), now_(std::move(now)), force_(force) {}

  void put_back(const Step& step) {
    const Step plan = planned(step);
    for (const Change& change : std::views::reverse(plan)) note(change, clear_away(change));
    for (const Change& change : plan) {
      if (change.before.kind != Kind::absent && !exceptions.failed.contains(change.path)) note(change, make(change));
    }
    // Last, since a folder may have been read-only.
    for (const Change& change : std::views::reverse(plan)) {
      if (change.before.kind != Kind::folder) continue;
      if (const auto folder = open_folder(change.path))
        ::fchmod(folder->get(), static_cast<mode_t>(change.before.mode));
    }
  }

  Exceptions exceptions;

 private:
  [[nodiscard]] const Entry& current(const std::string& path) const {
    static const Entry absent;
    const auto found = now_.find(path);
    return found == now_.end() ? absent : found->second;
  }

  [[nodiscard]] bool has_moved_on(const Change& change) const {
    const Entry& entry = current(change.path);
    return !force_ && !entry.same_as(change.after) && !entry.same_as(change.before);
  }

  /// The changes to make, each from `after`, which is there now, to `before`. A `.git` goes back whole or not at all.
  Step planned(const Step& step) {
    std::set<std::string_view> moved_on;
    std::set<std::string_view> worked_in;
    std::set<std::string_view> created;
    for (const Change& change : step) {
      const std::string_view git = git_folder_of(change.path);
      if (git.empty() || is_git_object(change.path) || is_git_cache(change.path)) continue;
      worked_in.insert(git);
      if (has_moved_on(change)) moved_on.insert(git);
      if (change.path == git && change.before.kind == Kind::absent) created.insert(git);
    }
    Step plan;
    for (const Change& change : step) {
      const std::string_view git = git_folder_of(change.path);
      const Entry& entry = current(change.path);
      if (entry.same_as(change.before)) continue;
      const bool is_object = is_git_object(change.path);
      if (is_object && change.before.kind == Kind::absent && !created.contains(git)) continue;
      if (moved_on.contains(git) && !(is_object && entry.kind == Kind::absent)) {
        exceptions.kept.emplace(git);
      } else if (!change.before.is_saved() || !entry.is_saved()) {
        exceptions.unsaved.insert(change.path);
      } else if (!has_moved_on(change) || worked_in.contains(git)) {
        plan.push_back({change.path, change.before, entry});
      } else if (const std::optional<Entry> both = git.empty() ? merge(change, entry) : std::nullopt) {
        plan.push_back({change.path, *both, entry});
        exceptions.merged.insert(change.path);
      } else if (git.empty()) {
        exceptions.kept.insert(change.path);
      }
    }
    return plan;
  }

  /// The file as it is now, less the change. Empty when the two touch the same lines, or it is not text.
  std::optional<Entry> merge(const Change& change, Entry entry) {
    const fs::path scratch = store_.path() / "merging";
    const Finally clean([&] {
      std::error_code ignored;
      fs::remove_all(scratch, ignored);
    });
    const std::map<std::string, const Entry*> sides{
        {"now", &entry}, {"after", &change.after}, {"before", &change.before}};
    for (const auto& [name, side] : sides) {
      if (side->kind != Kind::file || side->size > largest_merged_file || !make_private_folder(scratch)) return {};
      if (!copy_blob(side->content, Descriptor(::creat((scratch / name).c_str(), 0600)))) return {};
    }
    if (!Git({store_.path()}, {"merge-file", "-q", "merging/now", "merging/after", "merging/before"}).finish())
      return {};
    const auto blob = Git({store_.path()}, {"hash-object", "-w", "--no-filters", "merging/now"}).finish();
    if (!blob) return {};
    entry.content = trim(*blob);
    if (entry.mode == change.after.mode) entry.mode = change.before.mode;
    return entry;
  }

  Result<> copy_blob(const std::string& blob, const Descriptor& to) {
    if (!blobs_)
      blobs_.emplace(Git::Setting{store_.path()}, std::vector<std::string>{"cat-file", "--batch=%(objectsize)"});
    blobs_->write(blob + "\n");
    const std::optional<std::int64_t> size = to_integer(blobs_->read_until('\n'));
    if (!size && !blobs_->failed()) return fail("its saved content is missing");
    Result<> copied;
    for (auto left = static_cast<std::size_t>(size.value_or(0)); left > 0 && !blobs_->failed();) {
      const std::string bytes = blobs_->read_some(left);
      left -= bytes.size();
      if (copied && !write_all(to, bytes)) copied = system_failure("writing");
    }
    blobs_->read_until('\n');
    if (blobs_->failed()) return std::unexpected(blobs_->finish().error());
    return copied;
  }

  [[nodiscard]] Result<Descriptor> open_folder(std::string_view path) const {
    return open_beneath(root_, path, O_RDONLY | O_DIRECTORY, Links::refused);
  }

  /// Makes what is missing of it.
  [[nodiscard]] Result<Descriptor> ensure_folder(std::string_view path) const {
    if (Result<Descriptor> folder = open_folder(path)) return folder;
    if (path.empty()) {
      std::ignore = make_private_folder(root_);
    } else if (const Result<Descriptor> parent = ensure_folder(parent_of(path))) {
      ::mkdirat(parent->get(), fs::path(path).filename().c_str(), 0777);
    }
    return open_folder(path);
  }

  /// A file is replaced in one step instead. A folder in which someone has put more stays.
  Result<> clear_away(const Change& change) {
    const bool is_folder = change.after.kind == Kind::folder;
    const bool replaced = change.before.kind != Kind::absent && is_folder == change.before.is_folder();
    if (change.after.kind == Kind::absent || replaced) return {};
    CREWD_TRY(const auto& parent, open_folder(parent_of(change.path)));
    if (::unlinkat(parent.get(), fs::path(change.path).filename().c_str(), is_folder ? AT_REMOVEDIR : 0) == 0) {
      now_.erase(change.path);
    } else if (errno != ENOTEMPTY || change.before.kind != Kind::absent) {
      return system_failure("removing");
    }
    return {};
  }

  Result<> make(const Change& change) {
    const Entry& wanted = change.before;
    CREWD_TRY(const auto& folder, ensure_folder(wanted.is_folder() ? change.path : parent_of(change.path)));
    if (!wanted.is_folder()) {
      const std::string draft = ".crewd-" + random_id(8);
      const Finally clean([&] { ::unlinkat(folder.get(), draft.c_str(), 0); });
      CREWD_TRY(make_draft(folder, draft, wanted));
      if (::renameat(folder.get(), draft.c_str(), folder.get(), fs::path(change.path).filename().c_str()) != 0)
        return system_failure("replacing");
    }
    now_[change.path] = wanted;
    return {};
  }

  Result<> make_draft(const Descriptor& folder, const std::string& name, const Entry& entry) {
    if (entry.kind == Kind::link)
      return ::symlinkat(entry.content.c_str(), folder.get(), name.c_str()) == 0 ? Result<>()
                                                                                 : system_failure("linking");
    const Descriptor file(::openat(folder.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file) return system_failure("creating");
    ::fchmod(file.get(), static_cast<mode_t>(entry.mode));
    return copy_blob(entry.content, file);
  }

  void note(const Change& change, const Result<>& outcome) {
    if (!outcome) exceptions.failed[change.path] = outcome.error().message;
  }

  const Store& store_;
  fs::path root_;
  Listing now_;
  bool force_;
  std::optional<Git> blobs_;
};

}  // namespace

Exceptions restore(const Store& store, const Record& record, Listing now, bool force) {
  Restorer restorer(store, record.author.folder, std::move(now), force);
  for (const Step& step : std::views::reverse(record.steps)) restorer.put_back(step);
  return std::move(restorer.exceptions);
}

}  // namespace crewd::undo
