#include "results.hpp"

#include "crewd/base/zones.hpp"
#include "crewd/phrases/board.hpp"

#include "../records/rows.hpp"
#include "folders.hpp"

namespace crewd::board {
namespace {

constexpr std::size_t most_steps_shown = 5;
constexpr std::size_t most_files_sent = 5;
constexpr int most_entries_listed = 200;
constexpr std::size_t longest_text_shown = 8000;
constexpr std::size_t longest_note_shown = 1000;

/// Relative to `folder`, in order. Links, and what is hidden or empty, are left out.
std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  if (fs::is_symlink(folder, error)) return files;
  fs::recursive_directory_iterator entry(folder, error);
  for (int seen = 0; !error && entry != fs::end(entry) && seen < most_entries_listed; ++seen, entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (fs::is_regular_file(entry->symlink_status(ignored)) && entry->file_size(ignored) > 0) {
      files.push_back(entry->path().lexically_relative(folder));
    }
  }
  std::ranges::sort(files);
  return files;
}

Result<std::string> short_text(const fs::path& root, const fs::path& file) {
  const std::string kind = lower(file.extension().native());
  if (kind != ".md" && kind != ".txt") return fail("it is not prose");
  CREWD_TRY(const auto& bytes, read_beneath(root, file, longest_text_shown));
  return as_text(bytes);
}

void add_step(Results& results, store::Database& db, const config::Board& settings, const SubTask& step,
              chat::Language language) {
  const fs::path folder = folder_path(settings, step.folder);
  const auto delivered = list_logs(db, {.sub_task = step.id, .action = LogAction::delivery}, 1);
  const std::string note = delivered.empty() ? "" : replace_all(delivered.front().summary, folder.native() + "/", "");
  results.text += fmt::format("\n\n**{}**: {}", step.name, excerpt(note, longest_note_shown));

  std::vector<fs::path> files = files_in(folder);
  const auto is_named = [&](const fs::path& file) { return note.contains(file.filename().native()); };
  if (std::ranges::any_of(files, is_named)) std::erase_if(files, std::not_fn(is_named));
  for (fs::path& file : files) file = folder.filename() / file;
  if (const auto text = files.size() == 1 ? short_text(folder.parent_path(), files.front()) : fail("several")) {
    results.text += fmt::format("\n\n{}", trim(*text));
    return;
  }
  if (files.size() > most_files_sent) {
    results.text +=
        phrases::more_files_in(language, static_cast<phrases::Number>(files.size() - most_files_sent), folder.native());
    files.resize(most_files_sent);
  }
  results.files.insert(results.files.end(), files.begin(), files.end());
}

}  // namespace

Results results_of(store::Database& db, const config::Board& settings, const std::vector<SubTask>& round,
                   chat::Language language) {
  Results results;
  std::size_t steps = 0;
  for (const SubTask& sub : round) {
    if (sub.status != Status::done) continue;
    const std::vector<SubTask> later = dependents_of(db, sub.id);
    if (std::ranges::find(later, Status::done, &SubTask::status) != later.end()) continue;
    if (++steps <= most_steps_shown) add_step(results, db, settings, sub, language);
  }
  if (steps > most_steps_shown)
    results.text += "\n\n" + phrases::more_steps(language, static_cast<phrases::Number>(steps - most_steps_shown));
  return results;
}

std::string date_in(const MainTask& task, Time time) {
  const std::string whole = time_in(task.zone, time);
  return whole.substr(0, whole.find(' ', whole.find(' ') + 1));
}

}  // namespace crewd::board
