#include "crewd/forms/markdown.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::forms {
namespace {

/// `- [Heartbeat](/gateway/heartbeat)`, as in OpenClaw's template. A link to anything else may be something to check.
bool is_link_to_manual(std::string_view line) {
  line = trim(line.substr(std::min(line.find_first_not_of("-*+"), line.size())));
  const std::size_t middle = line.find("](");
  const bool labelled = line.starts_with('[') && line.ends_with(')') && middle == line.find(']');
  if (labelled && middle != std::string_view::npos) line = line.substr(middle + 2);
  if (line.contains(' ')) return false;
  return line.starts_with("https://docs.openclaw.ai") || line.starts_with("<https://docs.openclaw.ai") ||
         (labelled && line.starts_with('/') && !line.contains('.'));
}

bool may_be_task(std::string_view line) {
  const auto is_fence = [&](std::string_view marks) {
    return line.starts_with(marks) &&
           trim(line.substr(std::min(line.find_first_not_of(marks), line.size()))).find_first_of(" `") ==
               std::string_view::npos;
  };
  if (line.starts_with('>') || line.starts_with("[//]:") || is_fence("```") || is_fence("~~~")) return false;
  // "#build: look for stuck threads" names a channel and is no heading.
  const std::size_t marks = std::min(line.find_first_not_of('#'), line.size());
  if (marks > 0 && (marks == line.size() || trim(line.substr(marks)).size() < line.size() - marks)) return false;
  return line.find_first_not_of("-*+_=[]xX.)|: \t0123456789") != std::string_view::npos && !is_link_to_manual(line);
}

/// A task that is followed by a short rule is no title, whatever Markdown makes of it.
bool is_underlined_title(std::string_view line, std::string_view next) {
  if (next.empty() || line.find_first_of("-*+0123456789") == 0) return false;
  return next.find_first_not_of('=') == std::string_view::npos ||
         (next.find_first_not_of('-') == std::string_view::npos && next.size() == display_width(line));
}

}  // namespace

std::string without_comments(std::string_view markdown) {
  constexpr auto none = std::string_view::npos;
  if (markdown.starts_with("---\n")) {
    const std::size_t end = markdown.find("\n---", 3);
    const std::string_view first_line = markdown.substr(4, markdown.find('\n', 4) - 4);
    const bool has_key = first_line.contains(':') && !first_line.starts_with('-');
    if (end != none && has_key) markdown.remove_prefix(end + 4);
  }
  std::string text;
  for (std::size_t start = 0; (start = markdown.find("<!--")) != none;) {
    const std::size_t end = markdown.find("-->", start);
    if (end == none) break;
    text += markdown.substr(0, start);
    markdown.remove_prefix(end + 3);
  }
  return text.append(markdown);
}

bool has_checklist(std::string_view markdown) {
  const std::string text = without_comments(markdown);
  const std::vector<std::string_view> all = lines(text);
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (may_be_task(trim(all[at])) && !(at + 1 < all.size() && is_underlined_title(trim(all[at]), trim(all[at + 1]))))
      return true;
  }
  return false;
}

}  // namespace crewd::forms
