
#include <algorithm>

#include "crewd/base/text.hpp"

#include "mrkdwn.hpp"

namespace crewd::slack {
namespace {

constexpr std::size_t smallest_part = 32;
constexpr std::string_view opening_fence = "```\n";
constexpr std::string_view closing_fence = "\n```";
constexpr auto nowhere = std::string_view::npos;

bool has_odd_fences(std::string_view text) {
  bool odd = false;
  for (auto at = text.find(code_fence); at != nowhere; at = text.find(code_fence, at + code_fence.size())) odd = !odd;
  return odd;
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
  const std::size_t start = !in_code && window.starts_with(opening_fence) ? opening_fence.size() : 0;
  const std::size_t half = window.size() / 2;
  if (const auto paragraph = window.rfind("\n\n"); paragraph != nowhere && paragraph >= half) return paragraph;
  if (const auto line = window.rfind('\n'); line != nowhere && line > start) {
    const std::string_view piece = window.substr(0, line);
    const bool just_opened = piece.ends_with(closing_fence) && in_code != has_odd_fences(piece);
    return just_opened ? line - closing_fence.size() : line;
  }
  const auto space = window.rfind(' ');
  return without_unfinished(space != nowhere && space >= half ? window.substr(0, space + 1) : window, start).size();
}

}  // namespace

std::vector<std::string> split_mrkdwn(std::string_view mrkdwn, std::size_t limit) {
  limit = std::max(limit, smallest_part);
  std::vector<std::string> parts;
  bool in_code = false;
  for (std::string_view rest = mrkdwn; !rest.empty();) {
    std::string part(in_code ? opening_fence : "");
    const std::size_t room = limit - part.size();
    const std::string_view piece =
        rest.size() <= room ? rest : rest.substr(0, best_cut(head(rest, room - closing_fence.size()), in_code));
    part += piece;
    rest.remove_prefix(piece.size());
    in_code = in_code != has_odd_fences(piece);
    if (in_code) part += closing_fence;
    if (in_code && rest.starts_with(closing_fence)) {
      rest.remove_prefix(closing_fence.size());
      in_code = false;
    }
    if (in_code && rest.starts_with('\n')) rest.remove_prefix(1);
    if (!in_code) rest.remove_prefix(std::min(rest.find_first_not_of('\n'), rest.size()));
    part.erase(part.find_last_not_of('\n') + 1);
    if (!trim(part).empty()) parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace crewd::slack
