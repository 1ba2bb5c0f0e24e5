#include "source.hpp"

#include <algorithm>
#include <array>

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <unistd.h>
#include <zstd.h>

#include "crewd/base/text.hpp"

namespace crewd::importer {
namespace {

constexpr std::size_t largest_source_file = std::size_t{256} << 20;
constexpr std::size_t largest_event = std::size_t{32} << 20;

Result<Json> decompress_event(std::string_view packed, std::size_t size) {
  std::string text(std::min(size, largest_event), '\0');
  const std::size_t written = ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size());
  if (ZSTD_isError(written) != 0) return fail("it cannot be decompressed ({})", ZSTD_getErrorName(written));
  return parse_json(std::string_view(text).substr(0, written));
}

Result<> each_line(const fs::path& path, const std::function<void(const Result<Json>&)>& take) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) return system_failure(path);
  std::string line;
  const auto end_line = [&] {
    if (line.size() > largest_event) {
      take(fail("it is over {} MB", largest_event >> 20));
    } else if (!trim(line).empty()) {
      take(parse_json(line));
    }
    line.clear();
  };
  std::array<char, 65'536> buffer{};
  for (ssize_t count = 0; (count = ::read(file.get(), buffer.data(), buffer.size())) != 0;) {
    if (count < 0) return system_failure(path);
    for (std::string_view rest(buffer.data(), static_cast<std::size_t>(count));;) {
      const std::size_t end = rest.find('\n');
      if (line.size() <= largest_event) line += rest.substr(0, end);
      if (end == std::string_view::npos) break;
      end_line();
      rest.remove_prefix(end + 1);
    }
  }
  end_line();
  return {};
}

}  // namespace

Json read_source_json(const fs::path& file, Destination& to) {
  if (!fs::exists(file)) return {};
  const auto bytes = read_file(file, largest_source_file);
  auto json = bytes ? parse_json(*bytes) : std::unexpected(bytes.error());
  if (!json) to.report(file.native(), "skipped: " + json.error().message);
  return std::move(json).value_or(Json());
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) entries.push_back(entry);
  std::ranges::sort(entries);
  return entries;
}

SourceStore::SourceStore(fs::path path, Destination& to) : path_(std::move(path)), to_(to) {
  if (!fs::exists(path_)) return;
  auto opened = store::Database::open_foreign(path_);
  if (!opened) to_.report(path_.native(), "skipped: " + opened.error().message);
  db_ = std::move(opened).value_or(nullptr);
}

void SourceStore::read(std::string_view table, std::string_view sql, store::Values values,
                       const std::function<void(store::Rows&, bool&)>& read_rows) {
  // A failure while a row is being taken is the destination's, and must end the import.
  bool taking = false;
  try {
    if (!db_ || db_->integer("SELECT 1 FROM sqlite_schema WHERE name = ?", {table}) == 0) return;
    auto rows = db_->query(sql, values);
    read_rows(rows, taking);
  } catch (const store::Failure& failure) {
    if (taking) throw;
    to_.report(path_.native(), fmt::format("the rest of {} is skipped: {}", table, failure.what()));
  }
}

Events events_in_file(fs::path file) {
  return [file = std::move(file)](const auto& take) {
    if (const Result<> read = each_line(file, take); !read) take(std::unexpected(read.error()));
  };
}

Events events_in_store(SourceStore& source, std::string session_id) {
  bool may_be_packed = false;
  source.each("transcript_events", "SELECT 1 FROM pragma_table_info('transcript_events') WHERE name = 'event_zstd'", {},
              [&] { may_be_packed = true; });
  const char* sql =
      may_be_packed
          ? "SELECT event_json, event_zstd, event_utf8_bytes FROM transcript_events WHERE session_id = ? ORDER BY seq"
          : "SELECT event_json, NULL, NULL FROM transcript_events WHERE session_id = ? ORDER BY seq";
  return [&source, sql, id = std::move(session_id)](const auto& take) {
    source.each<std::string_view, std::optional<std::string_view>, std::size_t>(
        "transcript_events", sql, {id},
        [&](auto json, auto packed, auto size) { take(packed ? decompress_event(*packed, size) : parse_json(json)); });
    source.each("session_transcript_cold_archives",
                "SELECT 1 FROM session_transcript_cold_archives WHERE session_id = ?", {id},
                [&] { take(fail("the transcript is in cold storage. Open it in OpenClaw, and repeat the import")); });
  };
}

}  // namespace crewd::importer
