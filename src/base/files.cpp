#include "crewd/base/files.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crewd/base/encoding.hpp"
#include "crewd/base/text.hpp"

namespace crewd {
namespace {

/// O_NONBLOCK keeps a FIFO from stalling the caller; it means nothing to a regular file.
constexpr int always = O_CLOEXEC | O_NONBLOCK | O_NOCTTY;

bool leaves(const fs::path& relative) {
  return relative.is_absolute() || std::find(relative.begin(), relative.end(), "..") != relative.end();
}

/// Walks down from `root` without following any link, so nothing can be swapped in on the way.
Descriptor walk(const fs::path& root, const fs::path& relative, int flags, bool make_folders) {
  Descriptor folder(::open(root.c_str(), O_RDONLY | O_DIRECTORY | always));
  for (const fs::path& name : relative.parent_path()) {
    if (!folder) return folder;
    if (make_folders) ::mkdirat(folder.get(), name.c_str(), 0777);
    folder = Descriptor(::openat(folder.get(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | always));
  }
  if (!folder) return folder;
  const fs::path name = relative.has_filename() ? relative.filename() : ".";
  return Descriptor(::openat(folder.get(), name.c_str(), flags | O_NOFOLLOW | always, 0666));
}

/// The same place with links and `..` resolved, if it is still under `root`.
Result<fs::path> resolve_beneath(const fs::path& root, const fs::path& relative, Links links) {
  if (links == Links::refused && !leaves(relative)) return relative;
  std::error_code error;
  const fs::path real_root = fs::canonical(root, error);
  const fs::path real = error ? fs::path() : fs::weakly_canonical(real_root / relative, error);
  if (error) return fail("{}: {}", (root / relative).string(), error.message());
  fs::path resolved = real.lexically_relative(real_root);
  if (resolved.empty() || leaves(resolved)) return fail("{} leads outside {}", relative.string(), root.string());
  return resolved;
}

Result<std::string> read_all(const Descriptor& file, const fs::path& path, std::size_t limit) {
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) return system_failure(path);
  if (!S_ISREG(status.st_mode)) return fail("{} is not a regular file", path.string());
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > limit) return fail("{} is larger than the limit of {} bytes", path.string(), limit);
  std::string bytes(size, '\0');
  for (std::size_t filled = 0; filled < bytes.size();) {
    const auto count = ::read(file.get(), bytes.data() + filled, bytes.size() - filled);
    if (count < 0) return system_failure(path);
    if (count == 0) bytes.resize(filled);
    filled += static_cast<std::size_t>(count);
  }
  return bytes;
}

/// Writes beside the file and renames, so that a reader or a crash sees the old content or the new.
Result<> replace_in(const Descriptor& folder, const fs::path& path, std::string_view content, mode_t mode) {
  if (!folder) return system_failure(path);
  const std::string name = path.filename();
  const std::string temporary = ".crewd-" + random_id(8);
  const Descriptor file(::openat(folder.get(), temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | always, mode));
  if (!file) return system_failure(path);
  if (!write_all(file, content) || ::fsync(file.get()) != 0 ||
      ::renameat(folder.get(), temporary.c_str(), folder.get(), name.c_str()) != 0) {
    auto failure = system_failure(path);
    ::unlinkat(folder.get(), temporary.c_str(), 0);
    return failure;
  }
  ::fsync(folder.get());
  return {};
}

std::unexpected<Error> not_text() { return fail("it is not UTF-8 text; save it as UTF-8"); }

/// Western text has an accent or a curly quote here and there. Longer runs are GBK or its like, or no text at all.
Result<std::string> with_strays_decoded(std::string_view bytes) {
  constexpr int longest_run = 2;
  static const std::vector<std::string> upper_half = [] {
    std::vector<std::string> characters;
    for (int byte = 0x80; byte <= 0xFF; ++byte)
      characters.push_back(decode(std::string(1, static_cast<char>(byte)), "windows-1252").value_or("\uFFFD"));
    return characters;
  }();
  std::string text;
  for (int run = 0; !bytes.empty();) {
    const auto first = static_cast<unsigned char>(bytes.front());
    const std::string_view character = bytes.substr(0, static_cast<std::size_t>(std::max(std::countl_one(first), 1)));
    const bool stray = !is_utf8(character);
    run = first < 0x80 ? 0 : run + static_cast<int>(stray);
    if (run > longest_run) return not_text();
    text += stray ? upper_half[first - 0x80] : character;
    bytes.remove_prefix(stray ? 1 : character.size());
  }
  return text;
}

Result<std::string> as_utf8(std::string_view bytes) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return decode(bytes, "utf-16");
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  return is_utf8(bytes) ? std::string(bytes) : with_strays_decoded(bytes);
}

}  // namespace

Descriptor::~Descriptor() {
  const int cause = errno;
  if (fd_ >= 0) ::close(fd_);
  errno = cause;
}

std::unexpected<Error> system_failure(const fs::path& path) {
  const int cause = errno;
  return fail("{}: {}", path.string(), std::generic_category().message(cause));
}

Result<Descriptor> open_beneath(const fs::path& root, const fs::path& relative, int flags, Links links) {
  if (!leaves(relative)) {
    if (Descriptor file = walk(root, relative, flags, false)) return file;
    if (errno != ELOOP && errno != ENOTDIR) return system_failure(root / relative);
  }
  CREWD_TRY(const auto& resolved, resolve_beneath(root, relative, links));
  if (Descriptor file = walk(root, resolved, flags, false)) return file;
  return system_failure(root / relative);
}

Result<std::string> read_file(const fs::path& path, std::size_t limit) {
  return read_all(Descriptor(::open(path.c_str(), O_RDONLY | always)), path, limit);
}

Result<std::string> read_beneath(const fs::path& root, const fs::path& relative, std::size_t limit, Links links) {
  CREWD_TRY(const auto& file, open_beneath(root, relative, O_RDONLY, links));
  return read_all(file, root / relative, limit);
}

bool write_all(const Descriptor& file, std::string_view content) {
  while (!content.empty()) {
    const auto count = ::write(file.get(), content.data(), content.size());
    if (count < 0) return false;
    content.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

Result<> write_file(const fs::path& path, std::string_view content) {
  CREWD_TRY(make_private_folder(path.parent_path()));
  const Descriptor folder(::open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | always));
  return replace_in(folder, path, content, 0600);
}

Result<> write_beneath(const fs::path& root, const fs::path& relative, std::string_view content, Links links) {
  CREWD_TRY(const auto& resolved, resolve_beneath(root, relative, links));
  const Descriptor folder = walk(root, resolved.parent_path() / ".", O_RDONLY | O_DIRECTORY, true);
  struct stat old{};
  const bool exists = ::fstatat(folder.get(), resolved.filename().c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0;
  if (exists && !S_ISREG(old.st_mode)) return fail("{} is not a regular file", (root / relative).string());
  return replace_in(folder, root / resolved, content, exists ? old.st_mode & 0777U : 0666);
}

Result<> make_private_folder(const fs::path& path) {
  if (::mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return {};
  if (errno != ENOENT || !path.has_relative_path()) return system_failure(path);
  CREWD_TRY(make_private_folder(path.parent_path()));
  if (::mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return {};
  return system_failure(path);
}

Result<std::string> as_text(std::string_view bytes) {
  Result<std::string> text = as_utf8(bytes);
  if (text && text->contains('\0')) return not_text();
  if (!text || !text->contains('\r')) return text;
  return replace_all(replace_all(*text, "\r\n", "\n"), "\r", "\n");
}

}  // namespace crewd
