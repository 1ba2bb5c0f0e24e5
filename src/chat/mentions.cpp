#include "crewd/chat/mentions.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "crewd/base/text.hpp"

namespace crewd::chat {
namespace {

constexpr std::size_t shortest_fence = 3;
constexpr std::size_t longest_mention = 300;

struct Mention {
  std::string_view id;
  std::size_t length = 0;
};

std::optional<Mention> leading_mention(std::string_view text) {
  if (!text.starts_with("<@")) return std::nullopt;
  const auto end = text.substr(0, longest_mention).find_first_of("<>\n", 1);
  if (end == std::string_view::npos || text[end] != '>') return std::nullopt;
  return Mention{text.substr(2, text.find_first_of("|>") - 2), end + 1};
}

/// The run of one character that starts there.
std::string_view run_at(std::string_view text, std::size_t at) {
  return text.substr(at, text.find_first_not_of(text[at], at) - at);
}

bool starts_list_item(std::string_view line) {
  const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  const std::string_view marks = digits > 0 ? ".)" : "-*+";
  return line.size() > digits + 1 && marks.contains(line[digits]) && line[digits + 1] == ' ';
}

/// Follows Markdown, but for two habits of chat: a fence may open or close in the middle of a line, and inline code
/// ends with its line.
class CodeFinder {
 public:
  explicit CodeFinder(std::string_view text) : text_(text), prose_(text) {}

  [[nodiscard]] std::string prose() && {
    for (std::size_t at = 0; at < text_.size();) at = read_line(at) + 1;
    return std::move(prose_);
  }

 private:
  /// Returns the end of the line, or of a later one if a fence reaches that far.
  std::size_t read_line(std::size_t start) {
    const std::size_t end = std::min(text_.find('\n', start), text_.size());
    const std::string_view line = text_.substr(start, end - start);
    const std::size_t indent = line.find_first_not_of(" \t\r");
    if (indent == std::string_view::npos) {
      in_paragraph_ = false;
      return end;
    }
    if ((indent >= 4 || line.starts_with('\t')) && !in_paragraph_ && !in_list_) return blank(start, end);
    in_paragraph_ = true;
    in_list_ = starts_list_item(line.substr(indent)) || (in_list_ && indent > 0);

    std::size_t at = start + indent;
    const std::string_view rest = line.substr(indent);
    if (rest.starts_with("```") || rest.starts_with("~~~")) at = blank(at, fence_end(at).value_or(text_.size()));
    while ((at = text_.find_first_of("`\\\n", at)) != std::string_view::npos && text_[at] != '\n') {
      at = text_[at] == '`' ? read_backticks(at) : at + (text_.substr(at).starts_with("\\`") ? 2 : 1);
    }
    return std::min(at, text_.size());
  }

  /// Returns where the text goes on. Backticks that nothing closes are text.
  std::size_t read_backticks(std::size_t at) {
    const std::size_t count = run_at(text_, at).size();
    const auto end = count >= shortest_fence ? fence_end(at) : span_end(at, count);
    return end ? blank(at, *end) : at + count;
  }

  std::optional<std::size_t> fence_end(std::size_t at) {
    const std::string_view fence = run_at(text_, at);
    if (fence.front() == '`' && fence.size() >= unclosed_fence_) return std::nullopt;
    const auto close = next_run(at + fence.size(), fence.front(), fence.size(), text_.size());
    if (!close && fence.front() == '`') unclosed_fence_ = fence.size();
    return close;
  }

  [[nodiscard]] std::optional<std::size_t> span_end(std::size_t at, std::size_t count) const {
    return next_run(at + count, '`', count, count);
  }

  /// The end of the next run of `mark` whose length is in the range. One shorter than a fence must be on this line.
  [[nodiscard]] std::optional<std::size_t> next_run(std::size_t at, char mark, std::size_t least,
                                                    std::size_t most) const {
    const std::string stops = least < shortest_fence ? std::string{mark, '\n'} : std::string{mark};
    while ((at = text_.find_first_of(stops, at)) != std::string_view::npos && text_[at] == mark) {
      const std::size_t count = run_at(text_, at).size();
      at += count;
      if (count >= least && count <= most) return at;
    }
    return std::nullopt;
  }

  std::size_t blank(std::size_t from, std::size_t to) {
    for (std::size_t at = from; at < to; ++at) {
      if (prose_[at] != '\n') prose_[at] = ' ';
    }
    return to;
  }

  std::string_view text_;
  std::string prose_;
  bool in_paragraph_ = false;
  bool in_list_ = false;
  /// No run of this many backticks is left, so none is looked for again.
  std::size_t unclosed_fence_ = std::string_view::npos;
};

}  // namespace

std::string without_code(std::string_view text) { return CodeFinder(text).prose(); }

std::vector<std::string> mentions_in(std::string_view text) {
  std::vector<std::string> ids;
  if (!text.contains("<@")) return ids;
  const std::string prose = without_code(text);
  std::set<std::string_view> seen;
  for (auto at = prose.find("<@"); at != std::string::npos; at = prose.find("<@", at + 2)) {
    const auto mention = leading_mention(std::string_view(prose).substr(at));
    if (mention && seen.insert(mention->id).second) ids.emplace_back(mention->id);
  }
  return ids;
}

bool mentions(std::string_view text, std::string_view id) {
  // Role files give an id as its platform shows it, without our prefix.
  const std::string_view bare = id.substr(id.find(':') + 1);
  if (!text.contains(bare)) return false;
  return std::ranges::any_of(mentions_in(text), [&](const std::string& each) { return each == id || each == bare; });
}

std::string replace_mentions(std::string_view text, const std::function<std::string(std::string_view id)>& written) {
  if (!text.contains("<@")) return std::string(text);
  const std::string prose = without_code(text);
  std::string replaced;
  std::size_t done = 0;
  for (auto at = prose.find("<@"); at != std::string::npos; at = prose.find("<@", at + 2)) {
    const auto mention = leading_mention(text.substr(at));
    if (!mention) continue;
    replaced.append(text.substr(done, at - done)).append(written(mention->id));
    done = at + mention->length;
  }
  return replaced.append(text.substr(done));
}

std::string_view after_mentions(std::string_view text) {
  text = trim(text);
  while (const auto mention = leading_mention(text)) {
    text = trim(text.substr(mention->length));
    if (text.starts_with(':') || text.starts_with(',')) text = trim(text.substr(1));
  }
  return text;
}

}  // namespace crewd::chat
