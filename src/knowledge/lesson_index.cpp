#include "lesson_index.hpp"

#include <algorithm>
#include <unordered_set>

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"
#include "crewd/forms/lessons.hpp"
#include "crewd/store/file_index.hpp"

#include "lesson_records.hpp"

namespace crewd::knowledge {
namespace {

constexpr std::size_t max_lesson_file_bytes = std::size_t{64} << 20;
constexpr std::size_t max_lesson_file_lines = 500'000;
constexpr std::size_t most_lesson_files = 10'000;
constexpr const char* lesson_collection = "lessons";

struct LessonFile {
  fs::path root;
  fs::path relative;
  std::string agent;
  LessonKind kind = LessonKind::scar;
  bool shared = true;
};

/// Both are by path.
struct LessonFiles {
  std::map<std::string, LessonFile> found;
  store::FileStamps stamps;
};

void add_if_present(LessonFiles& files, LessonFile file) {
  const fs::path path = file.root / file.relative;
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) return;
  files.stamps.try_emplace(
      path, fmt::format("{} {} {}", file.agent, size, fs::last_write_time(path, error).time_since_epoch() / 1ns));
  files.found.try_emplace(path, std::move(file));
}

LessonFiles lesson_files(const config::Snapshot& config) {
  LessonFiles files;
  for (const config::Agent& agent : config.agents) {
    for (const LessonKind kind : forms::lesson_kinds) {
      add_if_present(files, {agent.workspace, shared_file_for(kind), agent.id, kind, true});
      const fs::path folder = shared_file_for(kind).stem();
      std::error_code error;
      fs::directory_iterator entry(agent.workspace / folder, error);
      for (; !error && entry != fs::end(entry) && files.found.size() < most_lesson_files; entry.increment(error)) {
        if (lower(entry->path().extension().native()) != ".md") continue;
        add_if_present(files, {agent.workspace, folder / entry->path().filename(), agent.id, kind, false});
      }
    }
  }
  return files;
}

Result<std::string> lesson_file_text(std::string_view bytes) {
  auto text = as_text(bytes);
  if (text && has_more_lines_than(*text, max_lesson_file_lines))
    return fail("it has over {} lines", max_lesson_file_lines);
  return text;
}

/// Blocks. A file that cannot be read holds no lessons.
store::FileEdits lesson_edits(const std::string& path, const LessonFile& file, bool gone,
                              std::unordered_map<std::int64_t, std::int64_t> indexed) {
  auto text = gone ? "" : read_beneath(file.root, file.relative, max_lesson_file_bytes);
  if (text) text = lesson_file_text(*text);
  if (!text) log::warn("[knowledge] {} is not indexed: {}", path, text.error().message);

  const bool is_list = file.shared || equal_ignoring_case(file.relative.stem().native(), "readme");
  const auto read = is_list ? forms::read_lessons : forms::read_lesson_note;
  std::vector<Lesson> added;
  std::unordered_set<std::int64_t> seen;
  for (Lesson& lesson : read(mask_secrets(std::move(text).value_or("")), file.kind)) {
    lesson.agent = file.agent;
    lesson.path = path;
    lesson.shared = file.shared;
    const std::int64_t print = fingerprint(lesson);
    if (seen.insert(print).second && indexed.erase(print) == 0) added.push_back(std::move(lesson));
  }
  std::vector<std::int64_t> removed;
  for (const auto& [print, id] : indexed) removed.push_back(id);
  return {.count = removed.size() + added.size(),
          .apply = [removed = std::move(removed), added = std::move(added)](store::Transaction& tx, std::size_t at) {
            at < removed.size() ? delete_lesson(tx, removed[at]) : insert_lesson(tx, added[at - removed.size()]);
          }};
}

/// Blocks. What is in the file keeps its bytes.
Result<bool> append_lesson(const permissions::Place& file, const Lesson& lesson) {
  std::error_code ignored;
  const std::string title = shared_file_for(lesson.kind).stem();
  auto bytes =
      fs::exists(file.path(), ignored) ? file.read(max_lesson_file_bytes) : fmt::format("# {}\n\n", capitalised(title));
  if (!bytes) return std::unexpected(bytes.error());
  // UTF-8 cannot be added to a file in another encoding.
  if (!is_utf8(*bytes)) bytes = as_text(*bytes).value_or(*bytes);
  const std::string entry = (bytes->empty() || bytes->ends_with('\n') ? "" : "\n") + forms::write_lesson(lesson);
  *bytes += bytes->contains("\r\n") ? replace_all(entry, "\n", "\r\n") : entry;

  const auto text = lesson_file_text(*bytes);
  if (!text) return fail("{}: {}", file.path().string(), text.error().message);
  const auto copies = std::ranges::count(forms::read_lessons(*text, lesson.kind), lesson.text, &Lesson::text);
  if (copies == 0)
    return fail("It would not be read back from {}. Close any open code block there, and write a sentence.",
                file.path().string());
  if (copies > 1) return false;
  CREWD_TRY(file.write(*bytes));
  return true;
}

}  // namespace

fs::path shared_file_for(LessonKind kind) { return fmt::format("knowledge/{}s.md", name(kind)); }

bool is_index_stale(store::Database& db, const config::Snapshot& config) {
  return !store::stale_files(db, lesson_collection, lesson_files(config).stamps).empty();
}

Task<> LessonIndex::take_turn() {
  while (busy_) co_await freed_.wait();
  busy_ = true;
}

void LessonIndex::end_turn() {
  busy_ = false;
  freed_.notify();
}

Task<> LessonIndex::refresh() {
  co_await take_turn();
  const Finally release([this] { end_turn(); });
  LessonFiles files = lesson_files(*config_.get());
  if (files.found.size() >= most_lesson_files)
    log::warn("[knowledge] Only {} files of lessons are indexed.", most_lesson_files);
  const auto read = [&](const std::string& path, bool gone) -> Task<store::FileEdits> {
    auto indexed = indexed_in(writer_.db(), path);
    co_return co_await offload([&] { return lesson_edits(path, files.found[path], gone, std::move(indexed)); });
  };
  const Result<> stored = co_await store::index_files(writer_, lesson_collection, std::move(files.stamps), read);
  if (!stored) log::warn("[knowledge] The index is out of date until the next try: {}", stored.error().message);
}

Task<Result<bool>> LessonIndex::add(permissions::Place file, Lesson lesson) {
  Result<bool> added;
  {
    co_await take_turn();
    const Finally release([this] { end_turn(); });
    co_await offload([&] { added = append_lesson(file, lesson); });
  }
  co_await refresh();
  co_return added;
}

}  // namespace crewd::knowledge
