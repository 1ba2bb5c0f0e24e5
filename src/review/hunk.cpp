#include "crewd/review/hunk.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "crewd/base/words.hpp"

namespace crewd::review {
namespace {

constexpr std::size_t context_lines = 2;

using TextLines = std::vector<std::string_view>;

bool same_line(std::string_view left, std::string_view right) {
  return without_line_end(left) == without_line_end(right);
}

/// The old lines from `start` up to `old_end` became the new lines from `start` up to `new_end`.
struct Hunk {
  Hunk(std::string_view before, std::string_view after)
      : old_lines(lines_with_ends(before)), new_lines(lines_with_ends(after)) {
    while (start < old_end && start < new_end && same_line(old_lines[start], new_lines[start])) ++start;
    while (start < old_end && start < new_end && same_line(old_lines[old_end - 1], new_lines[new_end - 1])) {
      --old_end;
      --new_end;
    }
  }

  TextLines old_lines;
  TextLines new_lines;
  std::size_t start = 0;
  std::size_t old_end = old_lines.size();
  std::size_t new_end = new_lines.size();
};

/// Where these lines occur, if that is in exactly one place.
std::optional<std::size_t> only_place(const TextLines& text, std::span<const std::string_view> wanted) {
  const auto flatten = [](std::span<const std::string_view> some) {
    std::string flat = "\n";
    for (const std::string_view line : some) flat.append(without_line_end(line)).push_back('\n');
    return flat;
  };
  const std::string haystack = flatten(text);
  const std::string needle = flatten(wanted);
  const std::size_t at = haystack.find(needle);
  if (wanted.empty() || at == std::string::npos || haystack.find(needle, at + 1) != std::string::npos)
    return std::nullopt;
  return static_cast<std::size_t>(std::ranges::count(std::string_view(haystack).substr(0, at), '\n'));
}

/// Where the hunk's new lines now start in `text`. The lines around it tell places apart, as far as they are intact.
std::optional<std::size_t> find_hunk(const Hunk& hunk, const TextLines& text) {
  constexpr std::pair<std::size_t, std::size_t> margins[] = {{2, 2}, {2, 0}, {0, 2}, {1, 0}, {0, 1}, {0, 0}};
  for (const auto& [above, below] : margins) {
    const std::size_t from = hunk.start - std::min(above, hunk.start);
    const std::size_t to = std::min(hunk.new_end + below, hunk.new_lines.size());
    if (const auto at = only_place(text, std::span(hunk.new_lines).subspan(from, to - from)))
      return *at + hunk.start - from;
  }
  return std::nullopt;
}

}  // namespace

std::string unified_hunk(std::string_view before, std::string_view after) {
  const Hunk hunk(before, after);
  if (hunk.start == hunk.old_end && hunk.start == hunk.new_end) return "(only line ends differ)\n";
  const std::size_t from = hunk.start - std::min(context_lines, hunk.start);
  const std::size_t below = std::min(context_lines, hunk.old_lines.size() - hunk.old_end);
  const auto range = [&](std::size_t end) { return fmt::format("{},{}", end > from ? from + 1 : from, end - from); };
  std::string diff = fmt::format("@@ -{} +{} @@\n", range(hunk.old_end + below), range(hunk.new_end + below));
  const auto add = [&](char mark, const TextLines& side, std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end; ++at) diff += fmt::format("{}{}\n", mark, without_line_end(side[at]));
  };
  add(' ', hunk.old_lines, from, hunk.start);
  add('-', hunk.old_lines, hunk.start, hunk.old_end);
  add('+', hunk.new_lines, hunk.start, hunk.new_end);
  add(' ', hunk.old_lines, hunk.old_end, hunk.old_end + below);
  return diff;
}

std::optional<std::string> undo_hunk(std::string_view before, std::string_view after, std::string_view current) {
  if (current == after || current == before) return std::string(before);
  const Hunk hunk(before, after);
  const TextLines now = lines_with_ends(current);
  const auto at = find_hunk(hunk, now);
  if (!at) return std::nullopt;

  std::string text;
  const auto add = [&](const TextLines& side, std::size_t first, std::size_t end) {
    for (std::size_t line = first; line < end; ++line) {
      if (!text.empty() && !text.ends_with('\n')) text += '\n';
      text += side[line];
    }
  };
  add(now, 0, *at);
  add(hunk.old_lines, hunk.start, hunk.old_end);
  add(now, *at + hunk.new_end - hunk.start, now.size());
  return text;
}

}  // namespace crewd::review
