#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/platform/markdown.hpp"

namespace crewd::platform {
namespace {

constexpr std::size_t smallest_part = 32;
constexpr std::size_t longest_opening = 16;
constexpr std::string_view closing_fence = "\n```";
constexpr auto nowhere = std::string_view::npos;

bool has_odd_fences(std::string_view text) {
  bool odd = false;
  for (auto at = text.find(code_fence); at != nowhere; at = text.find(code_fence, at + code_fence.size())) odd = !odd;
  return odd;
}

/// The fence that `text` starts with, with its language and the end of its line. Empty when anything else follows it.
std::string_view opening_of(std::string_view text) {
  const auto end = text.substr(0, longest_opening).find_first_of(" `\n", code_fence.size());
  return end != nowhere && text[end] == '\n' ? text.substr(0, end + 1) : "";
}

/// `text` without an unfinished token or escape at its end, unless nothing would be left after `start`.
std::string_view without_unfinished(std::string_view text, std::size_t start) {
  for (const std::string_view brackets : {"<>", "&;"}) {
    const auto last = text.find_last_of(brackets);
    if (last != nowhere && last > start && text[last] == brackets.front()) text = text.substr(0, last);
  }
  return text;
}

/// How much of `window` goes into this part. It is never nothing, nor an opening fence alone.
std::size_t best_cut(std::string_view window, bool in_code) {
  const std::size_t start = !in_code && window.starts_with(code_fence) ? opening_of(window).size() : 0;
  const std::size_t half = window.size() / 2;
  if (const auto paragraph = window.rfind("\n\n"); paragraph != nowhere && paragraph >= half) return paragraph;
  if (const auto line = window.rfind('\n'); line != nowhere && line > start) {
    const std::string_view piece = window.substr(0, line);
    const auto fence = piece.rfind(closing_fence);
    const bool just_opened =
        fence != nowhere && fence > 0 && fence == piece.rfind('\n') && in_code != has_odd_fences(piece);
    return just_opened ? fence : line;
  }
  const auto space = window.rfind(' ');
  return without_unfinished(space != nowhere && space >= half ? window.substr(0, space + 1) : window, start).size();
}

/// The longest start of `text` that is within the room and the number of lines.
std::string_view fitting(std::string_view text, std::size_t room, const Splitting& how, bool in_code) {
  std::size_t line_count = 0;
  for (std::size_t at = 0, used = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (how.html && byte == '<') {
      at = std::min(text.find('>', at), text.size());
      continue;
    }
    const bool continues = (byte & 0xC0) == 0x80;
    used += !how.utf16 ? 1U : continues ? 0U : byte >= 0xF0 ? 2U : 1U;
    if (used > room) return head(text, at);
    if (byte != '\n' || how.max_lines == 0) continue;
    if (!in_code && ++line_count >= how.max_lines) return text.substr(0, at + 1);
    if (text.substr(at + 1).starts_with(code_fence)) in_code = !in_code;
  }
  return text;
}

std::vector<std::string> split_fenced(std::string_view text, const Splitting& how) {
  std::vector<std::string> parts;
  std::string_view opening;  // Of the code block that the last cut was in.
  for (std::string_view rest = text; !rest.empty();) {
    std::string part(opening);
    bool in_code = !opening.empty();
    const std::size_t room = how.limit - part.size();
    const bool starts_in_code = in_code != rest.starts_with(code_fence);
    std::string_view piece = fitting(rest, room, how, starts_in_code);
    if (piece.size() < rest.size()) {
      piece = rest.substr(0, best_cut(fitting(rest, room - closing_fence.size(), how, starts_in_code), in_code));
    }
    part += piece;
    in_code = in_code != has_odd_fences(piece);
    if (const auto fence = piece.rfind(code_fence); in_code && fence != nowhere)
      opening = opening_of(rest.substr(fence));
    rest.remove_prefix(piece.size());
    if (in_code && !rest.empty()) part += closing_fence;
    if (in_code && rest.starts_with(closing_fence)) {
      rest.remove_prefix(closing_fence.size());
      in_code = false;
    }
    opening = !in_code ? "" : opening.empty() ? "```\n" : opening;
    if (in_code && rest.starts_with('\n')) rest.remove_prefix(1);
    if (!in_code) rest.remove_prefix(std::min(rest.find_first_not_of('\n'), rest.size()));
    part.erase(part.find_last_not_of('\n') + 1);
    if (!trim(part).empty()) parts.push_back(std::move(part));
  }
  return parts;
}

/// Brings the open tags up to the end of `piece`, and says whether it has anything to show.
bool follow_tags(std::string_view piece, std::vector<std::string_view>& open) {
  bool shows = false;
  for (std::size_t at = 0; at < piece.size();) {
    const std::size_t start = std::min(piece.find('<', at), piece.size());
    shows = shows || !trim(piece.substr(at, start - at)).empty();
    at = std::min(piece.find('>', start), piece.size() - 1) + 1;
    const std::string_view tag = piece.substr(start, at - start);
    if (tag.starts_with("</") && !open.empty()) {
      open.pop_back();
    } else if (!tag.empty()) {
      open.push_back(tag);
    }
  }
  return shows;
}

std::vector<std::string> split_tagged(std::string_view text, const Splitting& how) {
  std::vector<std::string> parts;
  std::vector<std::string_view> open;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view piece = fitting(rest, how.limit, how, false);
    if (piece.size() < rest.size()) {
      const std::string_view better = piece.substr(0, best_cut(piece, false));
      const auto bracket = better.find_last_of("<>");
      piece = bracket == nowhere || better[bracket] == '>' ? better : without_unfinished(piece, 0);
    }
    std::string part;
    for (const std::string_view tag : open) part += tag;
    part += piece;
    const bool shows = follow_tags(piece, open);
    for (auto tag = open.rbegin(); tag != open.rend(); ++tag) {
      part.append("</").append(tag->substr(1, tag->find_first_of(" >") - 1)).append(">");
    }
    if (shows) parts.push_back(std::move(part));
    rest.remove_prefix(std::min(rest.find_first_not_of('\n', piece.size()), rest.size()));
  }
  return parts;
}

}  // namespace

std::vector<std::string> split_text(std::string_view text, Splitting how) {
  how.limit = std::max(how.limit, smallest_part);
  return how.html ? split_tagged(text, how) : split_fenced(text, how);
}

}  // namespace crewd::platform
