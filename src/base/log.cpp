#include "crewd/base/log.hpp"

#define SPDLOG_FMT_EXTERNAL
#define SPDLOG_PREVENT_CHILD_FD
#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>

#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crewd/base/files.hpp"
#include "crewd/base/journal.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

bool crewd::stderr_is_journal() {
  // A child inherits the variable, and perhaps not the stream.
  const char* const named = std::getenv("JOURNAL_STREAM");  // NOLINT(concurrency-mt-unsafe): nothing sets variables.
  struct stat stream{};
  return named != nullptr && ::fstat(STDERR_FILENO, &stream) == 0 &&
         named == fmt::format("{}:{}", stream.st_dev, stream.st_ino);
}

namespace crewd::log {
namespace {

constexpr std::size_t file_bytes = std::size_t{10} << 20;
constexpr std::size_t older_files = 4;
constexpr std::size_t line_bytes = 4000;
constexpr const char* line_pattern = "%Y-%m-%dT%H:%M:%S.%e%z %l %v";

struct Sinks {
  Sinks() { console.set_pattern(to_journal ? "%v" : line_pattern); }

  const bool to_journal = stderr_is_journal();
  std::atomic<Level> level = Level::info;
  std::atomic<Level> console_level = Level::debug;
  std::mutex mutex;
  spdlog::sinks::stderr_sink_st console;
  std::unique_ptr<spdlog::sinks::rotating_file_sink_st> file;
};

Sinks& sinks() {
  static Sinks all;
  return all;
}

}  // namespace

void set_level(Level level) { sinks().level = level; }

void set_stderr_level(Level level) { sinks().console_level = level; }

Result<> open_file(const std::filesystem::path& path) {
  CREWD_TRY(make_private_folder(path.parent_path()));
  spdlog::file_event_handlers keep_private;
  keep_private.after_open = [](const std::string&, std::FILE* file) { ::fchmod(fileno(file), S_IRUSR | S_IWUSR); };
  try {
    const std::scoped_lock lock(sinks().mutex);
    sinks().file = std::make_unique<spdlog::sinks::rotating_file_sink_st>(path.string(), file_bytes, older_files,
                                                                          /*rotate_on_open=*/false, keep_private);
    sinks().file->set_pattern(line_pattern);
    return {};
  } catch (const spdlog::spdlog_ex& exception) {
    return fail("{}", exception.what());
  }
}

void write(Level level, fmt::string_view format, fmt::format_args args) {
  static constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                     spdlog::level::err};
  static constexpr std::array priorities{"<7>", "<6>", "<4>", "<3>"};
  const auto rank = static_cast<std::size_t>(level);
  Sinks& to = sinks();
  if (level < to.level) return;
  const std::string line = excerpt(mask_secrets(fmt::vformat(format, args)), line_bytes);
  const spdlog::details::log_msg message("", levels.at(rank), line);
  const std::scoped_lock lock(to.mutex);
  try {
    if (level >= to.console_level)
      to.console.log(to.to_journal ? spdlog::details::log_msg("", message.level, priorities.at(rank) + line) : message);
    if (!to.file) return;
    to.file->log(message);
    to.file->flush();
  } catch (const spdlog::spdlog_ex&) {  // NOLINT(bugprone-empty-catch): a full disk must not stop the gateway.
  }
}

}  // namespace crewd::log
