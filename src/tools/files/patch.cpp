#include "patch.hpp"

#include <algorithm>
#include <optional>

#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"

namespace crewd::tools {
namespace {

using TextLines = std::vector<std::string_view>;

std::optional<std::string> after_marker(std::string_view line, std::string_view marker) {
  return line.starts_with(marker) ? std::optional<std::string>(trim(line.substr(marker.size()))) : std::nullopt;
}

std::optional<FilePatch> file_header(std::string_view line) {
  if (auto path = after_marker(line, "*** Add File:")) return FilePatch{FilePatch::Kind::add, *path};
  if (auto path = after_marker(line, "*** Delete File:")) return FilePatch{FilePatch::Kind::remove, *path};
  if (auto path = after_marker(line, "*** Update File:")) return FilePatch{FilePatch::Kind::update, *path};
  return std::nullopt;
}

/// False when the line has no place in this file's part of the patch.
bool add_patch_line(FilePatch& file, std::string_view line) {
  if (file.kind != FilePatch::Kind::update) {
    const bool adds = file.kind == FilePatch::Kind::add && line.starts_with('+');
    if (adds) file.content.append(line.substr(1)).append("\n");
    return adds || line.empty();
  }
  if (auto path = after_marker(line, "*** Move to:")) {
    file.move_to = std::move(*path);
    return true;
  }
  const std::optional<std::string> anchor = after_marker(line, "@@");
  if (file.hunks.empty() || (anchor && !file.hunks.back().lines.empty())) file.hunks.emplace_back();
  PatchHunk& hunk = file.hunks.back();
  if (anchor) {
    // Line numbers, as in a unified diff, name no line.
    if (!anchor->empty() && !(anchor->starts_with('-') && anchor->contains("@@"))) hunk.anchors.push_back(*anchor);
  } else if (trim(line) == "*** End of File") {
    hunk.at_end = true;
  } else if (line.empty() || std::string_view(" -+").contains(line.front())) {
    hunk.lines.emplace_back(line.empty() ? " " : line);
  } else {
    return false;
  }
  return true;
}

/// Knuth, Morris and Pratt's search, since a plain one takes the product of the two lengths in a file of like lines.
std::optional<std::size_t> search_lines(const TextLines& file, std::size_t from, TextLines wanted,
                                        std::string_view (*form)(std::string_view)) {
  std::ranges::transform(wanted, wanted.begin(), form);
  // How many lines still match when the line after this one does not.
  std::vector<std::size_t> fallback(wanted.size());
  const auto extend = [&](std::size_t matched, std::string_view line) {
    while (matched > 0 && line != wanted[matched]) matched = fallback[matched - 1];
    return line == wanted[matched] ? matched + 1 : 0;
  };
  for (std::size_t at = 1; at < wanted.size(); ++at) fallback[at] = extend(fallback[at - 1], wanted[at]);
  for (std::size_t at = from, matched = 0; at < file.size(); ++at) {
    matched = extend(matched, form(file[at]));
    if (matched == wanted.size()) return at + 1 - matched;
  }
  return std::nullopt;
}

std::optional<std::size_t> find_lines(const TextLines& file, std::size_t from, const TextLines& wanted, bool at_end) {
  if (wanted.size() > file.size() - from) return std::nullopt;
  const std::size_t start = at_end ? file.size() - wanted.size() : from;
  const auto exact = search_lines(file, start, wanted, without_line_end);
  return exact ? exact : search_lines(file, start, wanted, trim);
}

/// Where the hunk's old lines start. One that only adds goes below its anchor, or else at the end.
Result<std::size_t> place_hunk(const TextLines& file, std::size_t from, const PatchHunk& hunk) {
  std::size_t below = from;
  for (const std::string& anchor : hunk.anchors) {
    const auto found = find_lines(file, below, {anchor}, false);
    if (!found) return fail("The line after @@ was not found: {}", excerpt(anchor, 200));
    from = *found;
    below = from + 1;
  }
  TextLines old_lines;
  for (const std::string_view line : hunk.lines) {
    if (!line.starts_with('+')) old_lines.push_back(line.substr(1));
  }
  if (old_lines.empty()) return hunk.anchors.empty() || hunk.at_end ? file.size() : below;
  if (const auto found = find_lines(file, from, old_lines, hunk.at_end)) return *found;
  return fail("The {} lines that start with this one were not found, in this order: {}", old_lines.size(),
              excerpt(old_lines.front(), 200));
}

}  // namespace

Result<std::vector<FilePatch>> parse_patch(std::string_view input) {
  const TextLines all = lines(trim(input));
  if (all.size() < 2 || trim(all.front()) != "*** Begin Patch" || trim(all.back()) != "*** End Patch") {
    return fail("The patch must start with `*** Begin Patch` and end with `*** End Patch`.");
  }
  std::vector<FilePatch> files;
  for (std::size_t index = 1; index + 1 < all.size(); ++index) {
    if (std::optional<FilePatch> file = file_header(all[index])) {
      files.push_back(std::move(*file));
    } else if (files.empty() ? !all[index].empty() : !add_patch_line(files.back(), all[index])) {
      return fail(
          "Line {} of the patch is neither a `*** Add|Update|Delete File:` header nor starts with @@, +, - or a space: "
          "{}",
          index + 1, excerpt(all[index], 200));
    }
  }
  if (files.empty()) return fail("The patch names no file.");
  return files;
}

Result<std::string> apply_hunks(std::string_view original, std::span<const PatchHunk> hunks) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string patched(original.starts_with(byte_order_mark) ? byte_order_mark : "");
  const std::string_view line_end = original.contains("\r\n") ? "\r\n" : "\n";
  const bool ends_open = original.size() > patched.size() && !original.ends_with('\n');
  const std::string body = std::string(original.substr(patched.size())).append(ends_open ? line_end : "");
  const TextLines file = lines_with_ends(body);

  std::size_t next = 0;
  for (const PatchHunk& hunk : hunks) {
    CREWD_TRY(const auto& start, place_hunk(file, next, hunk));
    while (next < start) patched += file[next++];
    for (const std::string_view line : hunk.lines) {
      if (line.starts_with('+')) patched.append(line.substr(1)).append(line_end);
      if (line.starts_with(' ')) patched += file[next];
      if (!line.starts_with('+')) ++next;
    }
  }
  while (next < file.size()) patched += file[next++];
  if (ends_open && patched.ends_with(line_end)) patched.resize(patched.size() - line_end.size());
  return patched;
}

}  // namespace crewd::tools
