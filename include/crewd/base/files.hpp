// Reading and writing whole files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "crewd/base/result.hpp"

namespace crewd {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return fd_; }
  [[nodiscard]] int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

/// What a path beneath a root may do. `refused` is for a path that has been resolved and judged already.
enum class Links { within_root, refused };

/// "<path>: <what errno says>"
[[nodiscard]] std::unexpected<Error> system_failure(const fs::path& path);

/// The bytes of a regular file, refused when there are more than `limit`.
[[nodiscard]] Result<std::string> read_file(const fs::path& path, std::size_t limit);

/// The same for a file under a folder that an agent can write. Neither `..` nor a link leads out of `root`.
[[nodiscard]] Result<std::string> read_beneath(const fs::path& root, const fs::path& relative, std::size_t limit,
                                               Links links = Links::within_root);

/// False when not all of it could be written; errno says why.
[[nodiscard]] bool write_all(const Descriptor& file, std::string_view content);

/// Replaces the file in one step, synced, readable by the user alone. Creates its folder.
Result<> write_file(const fs::path& path, std::string_view content);

/// The same under a folder that an agent can write. An existing file keeps its mode.
Result<> write_beneath(const fs::path& root, const fs::path& relative, std::string_view content,
                       Links links = Links::within_root);

/// Opens a file or folder under `root` with open(2)'s flags, following links only while they stay under it.
[[nodiscard]] Result<Descriptor> open_beneath(const fs::path& root, const fs::path& relative, int flags,
                                              Links links = Links::within_root);

/// Creates the folder and its parents, for the user alone.
Result<> make_private_folder(const fs::path& path);

/// A text file's content as UTF-8, without its byte order mark and with LF line ends. It is UTF-16 if it has that mark,
/// and else UTF-8, in which a stray byte is read as Windows-1252. Binary data and other encodings are refused.
[[nodiscard]] Result<std::string> as_text(std::string_view bytes);

}  // namespace crewd
