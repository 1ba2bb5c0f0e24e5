// A message is a list of pieces, each four bytes of length and then that many. A change is the piece "KIND MODE TIME
// PATH", those of its content, and an empty one. Another empty piece ends the message. The worker's begins by naming
// what it has missed of the gateway's.
#include "copy.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include <boost/endian/conversion.hpp>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crewd/base/text.hpp"

#include "link.hpp"

namespace crewd::workbench {
namespace {

using FileKind = FileState::Kind;

constexpr std::size_t largest_piece = std::size_t{128} << 10;
constexpr std::size_t most_notes = 5;
constexpr char note_kind = 'n';
constexpr char missed_kind = 'm';
constexpr const char* was_also_changed = " was also changed outside your workbench, and that version is kept";

void add_piece(std::string& bytes, std::string_view piece = {}) {
  std::array<unsigned char, 4> size{};
  boost::endian::store_big_u32(size.data(), static_cast<std::uint32_t>(piece.size()));
  bytes.append(size.begin(), size.end()).append(piece);
}

/// A git worktree and its repository find each other by the full paths in these files.
bool names_a_folder(const fs::path& file) { return file.filename() == ".git" || file.filename() == "gitdir"; }

std::vector<std::string> beneath(const std::string& root, std::vector<std::string> paths) {
  for (std::string& path : paths) path.insert(0, root);
  return paths;
}

std::vector<std::string> not_copied(const Sharing& sharing) {
  std::vector<std::string> paths = sharing.own;
  for (const SharedLink& link : sharing.links) paths.push_back(link.path);
  return paths;
}

/// What a file keeps when it is moved, even to another file system.
std::pair<std::int64_t, std::int64_t> likeness_of(const FileState& file) {
  return {file.size, file.modified / 1'000'000'000};
}

/// The next is last. What is new goes before what has gone, so that a message cut short loses no file that was moved.
/// A folder is made before it is filled, and emptied before it is removed or replaced.
std::vector<std::string> queue_of(const std::set<std::string>& changes, const FileIndex& index) {
  std::vector<std::string> queue;
  std::vector<std::string> added;
  for (const std::string& path : changes) {
    const FileState state = index.known(path);
    const auto inner = changes.lower_bound(path + "/");
    const bool was_folder = !state.is_folder() && inner != changes.end() && inner->starts_with(path + "/");
    (was_folder || state == FileState() ? queue : added).push_back(path);
  }
  std::ranges::move(added.rbegin(), added.rend(), std::back_inserter(queue));
  return queue;
}

}  // namespace

Copy::Copy(const Sharing& sharing, const std::vector<std::string>& hidden, MayWrite may_write)
    : may_write_(std::move(may_write)), index_(sharing.copied, hidden) {}

Copy::Copy(const Sharing& sharing)
    : sharing_(sharing), index_(beneath(sharing.root, sharing.copied), beneath(sharing.root, not_copied(sharing))) {
  make_folders();
  for (const SharedLink& link : sharing_.links) {
    const fs::path path = sharing_.root + link.path;
    std::error_code taken;
    fs::create_directories(path.parent_path(), taken);
    fs::create_symlink(sharing_.root + link.target, path, taken);
  }
  // What an image has at the same paths is no change.
  std::set<std::string> there_before;
  std::ignore = index_.look(there_before, notes_);
}

Copy::~Copy() { drop_draft(); }

/// Nothing stops a command from removing them.
void Copy::make_folders() {
  for (const auto* folders : {&sharing_.copied, &sharing_.own}) {
    for (const std::string& folder : *folders) {
      std::error_code error;
      if (fs::create_directories(sharing_.root + folder, error); error) note(folder + ": " + error.message());
    }
  }
}

void Copy::note(std::string text) {
  if (notes_.size() < most_notes) {
    notes_.push_back(sharing_.inward(text));
  } else if (notes_.size() == most_notes) {
    notes_.emplace_back("and more");
  }
}

Result<bool> Copy::give(std::string& bytes) {
  if (!std::exchange(giving_, true)) {
    // Whoever cleans up that machine does not mean the real files.
    if (std::error_code absent; !sharing_.root.empty() && !fs::exists(sharing_.root, absent))
      return fail("their copy on the other machine has been removed");
    for (const std::string& path : std::exchange(missed_, {})) {
      add_piece(bytes, fmt::format("{} 0 0 {}", missed_kind, path.substr(sharing_.root.size())));
      add_piece(bytes);
    }
    make_folders();
    std::vector<std::string> problems;
    CREWD_TRY(index_.look(to_send_, problems));
    for (std::string& problem : problems) note(std::move(problem));
    queue_ = queue_of(std::exchange(to_send_, {}), index_);
  }
  while (bytes.size() < largest_piece && (reading_ || !queue_.empty())) {
    if (!reading_) {
      describe(queue_.back(), bytes);
      queue_.pop_back();
      continue;
    }
    // What a growing file gains meanwhile waits for the next exchange.
    std::string piece(std::min(largest_piece, static_cast<std::size_t>(left_to_read_)), '\0');
    const auto count = ::read(reading_.get(), piece.data(), piece.size());
    if (count < 0) return system_failure("reading a file");
    add_piece(bytes, std::string_view(piece).substr(0, static_cast<std::size_t>(count)));
    left_to_read_ -= count;
    if (count == 0) reading_ = Descriptor();
  }
  if (reading_ || !queue_.empty()) return false;
  for (const std::string& text : is_gateway() ? std::vector<std::string>() : take_notes()) {
    add_piece(bytes, fmt::format("{} 0 0 /", note_kind));
    add_piece(bytes, text);
    add_piece(bytes);
  }
  add_piece(bytes);
  giving_ = false;
  return true;
}

void Copy::describe(const std::string& path, std::string& bytes) {
  const FileState state = index_.known(path);
  std::string content;
  if (state.kind == FileKind::file || state.kind == FileKind::link) {
    const fs::path file = path;
    const Descriptor folder = index_.open(file.parent_path()).value_or(Descriptor());
    content.resize(state.kind == FileKind::link || (names_a_folder(file) && state.size < PATH_MAX) ? PATH_MAX : 0);
    ssize_t size = -1;
    if (state.kind == FileKind::link) {
      size = ::readlinkat(folder.get(), file.filename().c_str(), content.data(), content.size());
    } else if (Descriptor opened(
                   ::openat(folder.get(), file.filename().c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
               opened && (size = ::read(opened.get(), content.data(), content.size())) >= 0 && content.empty()) {
      reading_ = std::move(opened);
      left_to_read_ = state.size;
    }
    // One that has just gone or been replaced is in the next exchange.
    if (size < 0 && errno == EACCES) note(system_failure(path).error().message);
    // It counts as changed, so that nothing from the side that has not seen it replaces it.
    if (size < 0) return index_.record(path, {.kind = state.kind});
    content.resize(static_cast<std::size_t>(size));
  }
  add_piece(bytes, fmt::format("{} {} {} {}", static_cast<char>(state.kind), state.mode, state.modified,
                               path.substr(sharing_.root.size())));
  if (!content.empty()) add_piece(bytes, sharing_.inward(content));
  if (!reading_) add_piece(bytes);
}

Result<bool> Copy::take(std::string_view bytes) {
  std::string_view rest = unread_.append(bytes);
  while (rest.size() >= 4) {
    const std::size_t size = boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(&rest.front()));
    if (size > largest_piece) return fail("it sent too long a piece of a file");
    if (rest.size() < 4 + size) break;
    const std::string_view piece = rest.substr(4, size);
    rest.remove_prefix(4 + size);
    if (!arrival_ && piece.empty()) {
      unread_ = {};
      dropped_.clear();
      return true;
    }
    if (!arrival_) {
      CREWD_TRY(begin(piece));
    } else if (!piece.empty()) {
      add(piece);
    } else {
      if (const Result<> made = finish(); !made) note(made.error().message);
      if (!arrival_->is_made) remember_unmade(*arrival_);
      drop_draft();
      arrival_.reset();
    }
  }
  unread_.erase(0, unread_.size() - rest.size());
  return false;
}

Result<> Copy::begin(std::string_view head) {
  const std::vector<std::string_view> words = split(head, ' ');
  const fs::path named = head.substr(std::min(head.find('/'), head.size()));
  if (words.size() < 4 || !std::string_view("-fdlmn").contains(head.front()) || head.contains('\0') || named.empty() ||
      named.native() != named.lexically_normal().native() || (!named.has_filename() && head.front() != note_kind))
    return fail("it named a file in a way that makes no sense");
  Arrival& arrival = arrival_.emplace(sharing_.root + named.native());
  arrival.is_note = head.front() == note_kind;
  arrival.state = {.kind = static_cast<FileKind>(head.front()),
                   .mode = static_cast<unsigned>(to_integer(words[1]).value_or(0)) & 0777U,
                   .modified = std::max<std::int64_t>(to_integer(words[2]).value_or(0), 0)};
  const fs::path& path = arrival.path;
  if (arrival.is_note || index_.is_root(path)) return {};
  if (head.front() == missed_kind) {
    // So it is sent again, and until then it wins over the other side's.
    if (index_.known(path) != FileState()) index_.record(path, {});
    return {};
  }
  if (is_gateway() && !may_write_(path)) {
    // The other side makes the folders that lead to a root, hidden ones too.
    if (arrival.state.is_folder() && index_.known(path) == FileState()) return {};
    note(path.string() + " is not yours to change, so your change is dropped");
    if (to_send_.size() < FileIndex::most_entries && head.size() < PATH_MAX) to_send_.insert(path);
    return {};
  }
  Result<Descriptor> folder = index_.open(path.parent_path());
  if (!folder) {
    if (arrival.state.kind != FileKind::absent) note(path.string() + ": " + folder.error().message);
    return {};
  }
  arrival.folder = std::move(*folder);
  if (arrival.state.kind != FileKind::file) return {};
  arrival.draft_name = ".crewd-" + random_id(8);
  arrival.draft = Descriptor(
      ::openat(arrival.folder.get(), arrival.draft_name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!arrival.draft) {
    note(system_failure(path).error().message);
    arrival.folder = Descriptor();
  }
  return {};
}

void Copy::add(std::string_view content) {
  Arrival& arrival = *arrival_;
  arrival.state.size += std::ssize(content);
  if (!arrival.draft) {
    if (arrival.target.size() < PATH_MAX) arrival.target += content;
  } else if (!(names_a_folder(arrival.path) ? write_all(arrival.draft, sharing_.outward(content))
                                            : write_all(arrival.draft, content))) {
    note(system_failure(arrival.path).error().message);
    drop_draft();
    arrival.folder = Descriptor();
  }
}

void Copy::drop_draft() {
  if (!arrival_ || !arrival_->draft) return;
  ::unlinkat(arrival_->folder.get(), arrival_->draft_name.c_str(), 0);
  arrival_->draft = Descriptor();
}

void Copy::remember_unmade(const Arrival& arrival) {
  if (!is_gateway() && arrival.state.kind != FileKind::absent) missed_.push_back(arrival.path);
  if (is_gateway() && arrival.state.kind == FileKind::file && dropped_.size() < FileIndex::most_entries)
    dropped_.insert(likeness_of(arrival.state));
}

Result<> Copy::finish() {
  Arrival& arrival = *arrival_;
  if (arrival.is_note) note(excerpt(arrival.target, 300));
  if (!arrival.folder) return {};
  const FileState& wanted = arrival.state;
  const int folder = arrival.folder.get();
  const std::string name = arrival.path.filename();
  const FileState found = FileState::of(arrival.folder, name);
  const bool agrees = found.kind == wanted.kind && (found.is_folder() || found.kind == FileKind::absent);
  if (!agrees && found != index_.known(arrival.path)) {
    note(arrival.path.string() + was_also_changed);
    if (is_gateway()) return {};
  }
  if (wanted.kind == FileKind::absent && found.kind == FileKind::file && dropped_.contains(likeness_of(found))) {
    index_.record(arrival.path, {});
    return fail("{} stays, since it could not be moved", arrival.path.string());
  }

  const bool in_the_way = found.kind != FileKind::absent && (found.kind != wanted.kind || found.kind == FileKind::link);
  if (in_the_way && ::unlinkat(folder, name.c_str(), found.is_folder() ? AT_REMOVEDIR : 0) != 0) {
    // It holds something that the other side does not know of, so that side is told of it anew.
    const bool holds_more = errno == ENOTEMPTY;
    const auto failure = system_failure(arrival.path);
    index_.record(arrival.path, {});
    if (holds_more && wanted.kind == FileKind::absent) return {};
    if (!holds_more || is_gateway()) return failure;
    note(arrival.path.string() + was_also_changed);
    std::error_code shows_below;
    fs::remove_all(arrival.path, shows_below);
  }
  bool made = true;
  if (wanted.kind == FileKind::file) {
    const timespec time{.tv_sec = wanted.modified / 1'000'000'000, .tv_nsec = wanted.modified % 1'000'000'000};
    // Cleaners of /tmp go by when a file was last read.
    const std::array times{timespec{.tv_sec = 0, .tv_nsec = UTIME_NOW}, time};
    made = ::fchmod(arrival.draft.get(), static_cast<mode_t>(wanted.mode)) == 0 &&
           ::futimens(arrival.draft.get(), times.data()) == 0 &&
           ::renameat(folder, arrival.draft_name.c_str(), folder, name.c_str()) == 0;
    if (made) arrival.draft = Descriptor();
  } else if (wanted.kind == FileKind::link) {
    made = ::symlinkat(sharing_.outward(arrival.target).c_str(), folder, name.c_str()) == 0;
  } else if (wanted.is_folder()) {
    ::mkdirat(folder, name.c_str(), 0700);
    const Descriptor inner(::openat(folder, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    // It must stay open to what is copied into it.
    made = inner && ::fchmod(inner.get(), static_cast<mode_t>(wanted.mode | 0700U)) == 0;
  }
  if (!made) return system_failure(arrival.path);
  index_.record(arrival.path, FileState::of(arrival.folder, name));
  arrival.is_made = true;
  return {};
}

Task<Result<>> send_changes(Copy& copy, Channel& channel) {
  for (bool last = false; !last;) {
    std::string bytes;
    CREWD_CO_TRY(last, co_await offload([&] { return copy.give(bytes); }));
    if (!co_await channel.write(bytes)) co_return fail("{}", channel.last_word());
  }
  co_return Result<>();
}

Task<Result<>> receive_changes(Copy& copy, Channel& channel) {
  for (bool last = false; !last;) {
    const std::string bytes = co_await channel.read();
    if (bytes.empty()) co_return fail("{}", channel.last_word());
    CREWD_CO_TRY(last, co_await offload([&] { return copy.take(bytes); }));
  }
  co_return Result<>();
}

}  // namespace crewd::workbench
