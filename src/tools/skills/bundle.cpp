#include "bundle.hpp"

#include <algorithm>
#include <functional>

#include "crewd/base/git.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t most_source_entries = 50'000;
constexpr std::size_t most_bundle_files = 2'000;
constexpr std::uintmax_t most_bundle_bytes = 32 << 20;
constexpr std::size_t longest_bundle_path = 512;

struct SourceEntry {
  enum class Kind { file, program, other };
  std::string path;
  Kind kind = Kind::other;
  std::uintmax_t size = 0;
  std::string object;  ///< In git.
};

using SourceEntries = std::vector<SourceEntry>;

std::unexpected<Error> too_many_entries() {
  return fail("It has over {} files and folders. Name the skill's own folder with --path.", most_source_entries);
}

/// A repository can hold names that git would never check out, such as "..".
bool is_plain_path(std::string_view path) {
  const auto is_control = [](unsigned char each) { return each < ' ' || each == 0x7f; };
  const auto is_special = [](std::string_view part) {
    return part.empty() || part == "." || part == ".." || equal_ignoring_case(part, ".git");
  };
  return path.size() <= longest_bundle_path && is_utf8(path) && std::ranges::none_of(path, is_control) &&
         std::ranges::none_of(split(path, '/'), is_special);
}

bool is_skill_file(const SourceEntry& entry) {
  return entry.kind != SourceEntry::Kind::other && is_plain_path(entry.path) &&
         equal_ignoring_case(fs::path(entry.path).filename().native(), "SKILL.md");
}

/// The one at the top, or else the only one.
Result<std::string> find_skill_file(const SourceEntries& entries, const fs::path& base) {
  std::vector<std::string> found;
  for (const SourceEntry& entry : entries) {
    if (!is_skill_file(entry)) continue;
    if (!entry.path.contains('/')) return entry.path;
    found.push_back(entry.path);
  }
  if (found.empty()) return fail("It has no SKILL.md, so it is not a skill.");
  if (found.size() == 1) return found.front();
  for (std::string& path : found) path = (base / path).parent_path();
  std::ranges::sort(found);
  return fail("It has {} skills. Choose one with --path: {}", found.size(), excerpt(join(found, ", "), 2000));
}

/// Empty for a file that is copied.
std::string_view why_left_out(const SourceEntry& entry) {
  if (entry.kind == SourceEntry::Kind::other) return "a link, or no plain file";
  if (!is_plain_path(entry.path)) return "an unsafe name";
  return fs::path(entry.path).filename() == ".env" ? "it may hold keys, which agents could read" : "";
}

Result<SkillBundle> gather_bundle(const SkillSource& source, SourceEntries entries,
                                  const std::function<Result<std::string>(const SourceEntry&)>& read) {
  CREWD_TRY(const auto& skill_file, find_skill_file(entries, source.path));
  const std::string prefix = skill_file.substr(0, skill_file.rfind('/') + 1);
  const fs::path folder = (fs::path(source.location) / source.path / prefix / "").lexically_normal().parent_path();
  SkillBundle bundle{.name = folder.extension() == ".git" ? folder.stem() : folder.filename()};
  std::erase_if(entries, [&](const SourceEntry& entry) {
    if (!entry.path.starts_with(prefix)) return true;
    const std::string_view why = why_left_out(entry);
    if (!why.empty()) bundle.left_out.push_back(fmt::format("{:?} ({})", entry.path.substr(prefix.size(), 200), why));
    return !why.empty();
  });
  std::uintmax_t bytes = 0;
  for (const SourceEntry& entry : entries) bytes += std::min(entry.size, most_bundle_bytes + 1);
  if (entries.size() > most_bundle_files || bytes > most_bundle_bytes)
    return fail("A skill has at most {} files and {} MB, and this has more.", most_bundle_files,
                most_bundle_bytes >> 20);

  std::ranges::partition(entries, [&](const SourceEntry& entry) { return entry.path == skill_file; });
  for (const SourceEntry& entry : entries) {
    CREWD_TRY(auto&& content, read(entry));
    bundle.files.push_back(
        {entry.path.substr(prefix.size()), entry.kind == SourceEntry::Kind::program, std::move(content)});
  }
  return bundle;
}

Result<SourceEntries> list_source_folder(const fs::path& root) {
  SourceEntries entries;
  std::error_code error;
  std::size_t seen = 0;
  for (fs::recursive_directory_iterator at(root, error); !error && at != fs::end(at); at.increment(error)) {
    if (++seen > most_source_entries) return too_many_entries();
    const fs::file_status status = at->symlink_status(error);
    if (error) break;
    if (at->path().filename() == ".git") {
      at.disable_recursion_pending();
    } else if (fs::is_regular_file(status)) {
      const bool runs = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
      entries.push_back({at->path().lexically_relative(root),
                         runs ? SourceEntry::Kind::program : SourceEntry::Kind::file, at->file_size(error)});
    } else if (!fs::is_directory(status)) {
      entries.push_back({.path = at->path().lexically_relative(root)});
    }
  }
  if (error) return fail("{} cannot be read: {}.", root.string(), error.message());
  return entries;
}

/// A few objects can describe billions of files, so the listing is counted as it comes.
Result<SourceEntries> list_source_tree(const Git::Setting& setting, const std::string& path) {
  Git git(setting, {"ls-tree", "-r", "-t", "-l", "-z", "FETCH_HEAD:" + path});
  SourceEntries entries;
  for (std::size_t seen = 0;; ++seen) {
    const std::string line = git.read_until('\0');
    if (git.failed()) break;
    if (seen == most_source_entries) return too_many_entries();
    std::string_view fields = std::string_view(line).substr(0, line.find('\t'));
    SourceEntry entry{.path = line.substr(fields.size() + 1, 2 * longest_bundle_path)};
    const std::string_view mode = take_word(fields);
    if (take_word(fields) == "tree") continue;
    entry.object = take_word(fields);
    entry.size = static_cast<std::uintmax_t>(to_integer(trim(fields)).value_or(0));
    if (mode.starts_with("100")) entry.kind = mode == "100755" ? SourceEntry::Kind::program : SourceEntry::Kind::file;
    entries.push_back(std::move(entry));
  }
  if (entries.empty() && !path.empty()) return fail("The repository has no folder {}.", path);
  return entries;
}

Result<std::string> read_git_object(Git& batch, const SourceEntry& entry) {
  batch.write(entry.object + "\n");
  std::ignore = batch.read_until('\n');
  std::string content;
  while (content.size() <= entry.size && !batch.failed()) content += batch.read_some(entry.size + 1 - content.size());
  if (batch.failed()) return batch.finish();
  content.pop_back();
  return content;
}

}  // namespace

Result<SkillBundle> read_skill_folder(const SkillSource& source) {
  const fs::path root = fs::path(source.location) / source.path;
  CREWD_TRY(auto&& entries, list_source_folder(root));
  return gather_bundle(source, std::move(entries), [&](const SourceEntry& entry) {
    return read_beneath(root, entry.path, entry.size, Links::refused);
  });
}

Result<SkillBundle> read_fetched_skill(const SkillSource& source, const fs::path& repository) {
  const Git::Setting setting{.repository = repository};
  CREWD_TRY(const auto& commit, Git(setting, {"rev-parse", "--short=12", "FETCH_HEAD^{commit}"}).finish());
  CREWD_TRY(auto&& entries, list_source_tree(setting, source.path));
  Git batch(setting, {"cat-file", "--batch"});
  auto bundle = gather_bundle(source, std::move(entries),
                              [&](const SourceEntry& entry) { return read_git_object(batch, entry); });
  if (bundle) bundle->commit = trim(commit);
  return bundle;
}

}  // namespace crewd::tools
