#include "notes.hpp"

#include "crewd/base/log.hpp"
#include "crewd/base/stamp.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t max_note_bytes = std::size_t{16} << 20;
constexpr std::size_t max_note_lines = 2'000'000;
constexpr std::size_t max_memory_entries = 100'000;
constexpr std::size_t passage_bytes = 900;

/// The start of a line that fits in a passage, up to a space if it has one.
std::string_view fitting_part(std::string_view line) {
  const std::string_view part = head(line, passage_bytes);
  const std::size_t space = part.rfind(' ');
  return part.size() == line.size() || space == std::string_view::npos ? part : part.substr(0, space + 1);
}

bool is_note(const fs::path& relative) {
  if (relative == "MEMORY.md") return true;
  return relative.string().starts_with("memory/") && lower(relative.extension().string()) == ".md";
}

}  // namespace

store::FileStamps list_notes(const fs::path& workspace) {
  store::FileStamps notes;
  std::size_t seen = 0;
  std::error_code error;
  fs::recursive_directory_iterator entry(workspace, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::end(entry) && seen++ < max_memory_entries; entry.increment(error)) {
    if (entry.depth() == 0 && entry->path().filename() != "memory") entry.disable_recursion_pending();
    const fs::path relative = entry->path().lexically_relative(workspace);
    if (is_note(relative)) notes[relative] = stamp_of(entry->path());
  }
  if (seen <= max_memory_entries) return notes;
  log::warn("{} has over {} files and folders. The rest are not searched.", (workspace / "memory").string(),
            max_memory_entries);
  // The listing may have ended before it came to the note that matters most.
  if (std::string stamp = stamp_of(workspace / "MEMORY.md"); !stamp.empty()) notes["MEMORY.md"] = std::move(stamp);
  return notes;
}

Result<std::string> read_note(const fs::path& workspace, const fs::path& relative) {
  // A link is followed only to another note: the workspace can hold folders that are hidden from its agent.
  std::error_code error;
  const fs::path real = fs::relative(workspace / relative, workspace, error);
  if (!is_note(real)) return fail("{} is not MEMORY.md or a .md file under memory/.", relative.string());
  const Result<std::string> bytes = read_beneath(workspace, real, max_note_bytes);
  if (!bytes) return bytes;
  Result<std::string> text = as_text(*bytes);
  if (text && has_more_lines_than(*text, max_note_lines)) text = fail("it has over {} lines", max_note_lines);
  return text ? text : fail("{}: {}", relative.string(), text.error().message);
}

std::vector<Passage> split_passages(std::string_view text) {
  std::vector<Passage> passages;
  std::int64_t number = 0;
  bool only_headings = false;
  for (std::string_view line : lines(text)) {
    ++number;
    while (!trim(line).empty()) {
      const std::string_view part = fitting_part(line);
      const bool is_heading = part.starts_with('#');
      if (passages.empty() || (is_heading && !only_headings) ||
          passages.back().text.size() + part.size() > passage_bytes) {
        passages.push_back({number, number, std::string(part)});
      } else {
        passages.back().text.append("\n").append(part);
        passages.back().last_line = number;
      }
      only_headings = is_heading;
      line.remove_prefix(part.size());
    }
  }
  return passages;
}

}  // namespace crewd::tools
