#include "notes.hpp"

#include <fnmatch.h>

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

fs::path root_of(const fs::path& workspace, const config::ExtraNotes& extra) {
  const fs::path root = (workspace / extra.path).lexically_normal();
  return root.has_filename() ? root : root.parent_path();
}

bool leads_out(const fs::path& relative) { return relative.empty() || *relative.begin() == ".."; }

bool is_extra_note(const fs::path& root, const std::string& pattern, const fs::path& file) {
  const fs::path relative = file.lexically_relative(root);
  if (leads_out(relative) || lower(file.extension().string()) != ".md") return false;
  return pattern.empty() || ::fnmatch(replace_all(pattern, "**/", "*").c_str(), relative.c_str(),
                                      pattern.contains("**") ? 0 : FNM_PATHNAME) == 0;
}

void list_extra_notes(const fs::path& workspace, const config::ExtraNotes& extra, store::FileStamps& notes) {
  const fs::path root = root_of(workspace, extra);
  const auto add = [&](const fs::path& file) {
    if (is_extra_note(root, extra.pattern, file) && !is_note(file.lexically_relative(workspace)))
      notes[file] = stamp_of(file);
  };
  add(root);
  std::size_t seen = 0;
  std::error_code error;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::end(entry) && seen++ < max_memory_entries; entry.increment(error)) add(entry->path());
  if (seen > max_memory_entries)
    log::warn("{} has over {} files and folders. The rest are not searched.", root.string(), max_memory_entries);
  if (error && error != std::errc::not_a_directory)
    log::warn("{}, of memory.search.extraPaths, is not searched: {}", root.string(), error.message());
}

Result<std::string> read_note_bytes(const fs::path& workspace, const fs::path& name, Extras extras) {
  // A link is followed only to another note: the workspace can hold folders that are hidden from its agent.
  std::error_code error;
  const fs::path real = fs::relative(workspace / name, workspace, error);
  if (is_note(real)) return read_beneath(workspace, real, max_note_bytes);
  const fs::path file = (workspace / name).lexically_normal();
  for (const config::ExtraNotes& extra : extras) {
    const fs::path root = root_of(workspace, extra);
    if (!is_extra_note(root, extra.pattern, file)) continue;
    // An agent may have made a link of the root itself.
    const fs::path base = leads_out(root.lexically_relative(workspace)) ? root.parent_path() : workspace;
    return read_beneath(base, file.lexically_relative(base), max_note_bytes, Links::refused);
  }
  return fail("{} is not MEMORY.md or a .md file under memory/.", name.string());
}

}  // namespace

store::FileStamps list_notes(const fs::path& workspace, Extras extras) {
  store::FileStamps notes;
  for (const config::ExtraNotes& extra : extras) list_extra_notes(workspace, extra, notes);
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

Result<std::string> read_note(const fs::path& workspace, const fs::path& name, Extras extras) {
  CREWD_TRY(const auto& bytes, read_note_bytes(workspace, name, extras));
  Result<std::string> text = as_text(bytes);
  if (text && has_more_lines_than(*text, max_note_lines)) text = fail("it has over {} lines", max_note_lines);
  return text ? text : fail("{}: {}", name.string(), text.error().message);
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
