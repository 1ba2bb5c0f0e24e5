// crewd logs
#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crewd/base/clock.hpp"
#include "crewd/base/files.hpp"

#include "../verb.hpp"

namespace crewd::cli {
namespace {

constexpr int usual_log_lines = 200;
constexpr Duration log_poll = 200ms;
constexpr off_t log_block = 64 << 10;

/// One generation of the log, which stays readable when it is renamed.
class LogFile {
 public:
  explicit LogFile(const fs::path& path) : file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}
  explicit operator bool() const { return static_cast<bool>(file_); }

  /// Moves to the last `count` lines, and returns how many of them the file lacks.
  int keep_last(int count) {
    for (off_t end = facts().st_size; end > 0; end -= log_block) {
      const off_t start = std::max<off_t>(0, end - log_block);
      const std::string bytes = read_at(start, end - start);
      for (auto at = std::ssize(bytes); at > 0; --at) {
        if (bytes[at - 1] != '\n' || count-- > 0) continue;
        offset_ = start + at;
        return 0;
      }
    }
    return count;
  }

  /// A line that is still being written waits for the next call.
  void print_new_lines() {
    if (facts().st_size < offset_) offset_ = 0;
    for (;;) {
      std::string bytes = read_at(offset_, log_block);
      const std::size_t whole = bytes.rfind('\n') + 1;
      if (whole > 0 || std::ssize(bytes) < log_block) bytes.resize(whole);
      if (bytes.empty()) return;
      print(bytes);
      offset_ += std::ssize(bytes);
    }
  }

  [[nodiscard]] bool is_same_as(const LogFile& other) const { return facts().st_ino == other.facts().st_ino; }

 private:
  [[nodiscard]] struct stat facts() const {
    struct stat found{};
    ::fstat(file_.get(), &found);
    return found;
  }

  [[nodiscard]] std::string read_at(off_t offset, off_t size) const {
    std::string bytes(size, '\0');
    bytes.resize(std::max<ssize_t>(0, ::pread(file_.get(), bytes.data(), bytes.size(), offset)));
    return bytes;
  }

  Descriptor file_;
  off_t offset_ = 0;
};

/// Prints the last lines of the generations from this one back: gateway.1.log, gateway.2.log and so on.
void print_older_logs(const fs::path& current, int generation, int count) {
  LogFile file(fs::path(current).replace_extension(fmt::format("{}.log", generation)));
  if (!file || count == 0) return;
  print_older_logs(current, generation + 1, file.keep_last(count));
  file.print_new_lines();
}

Task<Outcome> show_logs(const Call& call) {
  const fs::path path = call.paths.log();
  const bool follows = call.has("--follow") || call.has("-f");
  LogFile file(path);
  if (!file && errno != ENOENT) co_return system_failure(path);
  if (!file) print_aside(fmt::format("There is no log yet at {}.\n", path.string()));
  print_older_logs(path, 1, file.keep_last(call.number("--limit").value_or(usual_log_lines)));
  file.print_new_lines();
  while (follows) {
    co_await system_clock().sleep(log_poll);
    // Opened first: once there is a newer file, nothing more is written to the one that is drained here.
    LogFile latest(path);
    file.print_new_lines();
    if (latest && !latest.is_same_as(file)) file = std::move(latest);
  }
  co_return Outcome();
}

}  // namespace

void add_logs_verbs(Verbs& verbs) {
  const std::vector<Option> options{{"--follow", "Keep printing new lines"},
                                    {"-f", "The same as --follow"},
                                    {"--limit", "How many lines to start with; 200 by default", Takes::number}};
  verbs.push_back({"logs", "Print the end of the gateway's log", options, show_logs});
  verbs.push_back({"logs tail", "The same as `logs`", options, show_logs});
}

}  // namespace crewd::cli
