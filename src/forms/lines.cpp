#include "lines.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/phrases/labels.hpp"

namespace crewd::forms {
namespace {

constexpr std::size_t longest_label = 160;
constexpr std::string_view decimal_digits = "0123456789";

bool is_ascii_word(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9');
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view skip_all(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

std::optional<std::string_view> after_bullet(std::string_view line) {
  for (const std::string_view bullet : {"- ", "* ", "+ ", "•", "◦", "·"}) {
    if (take_prefix(line, bullet)) return trim(line);
  }
  return std::nullopt;
}

std::optional<std::string_view> after_numbering(std::string_view line) {
  const std::size_t length = line.find_first_not_of(decimal_digits);
  if (length == 0 || length > 2) return std::nullopt;
  line.remove_prefix(length);
  for (const std::string_view mark : {".", ")", "、", "）", "．"}) {
    if (take_prefix(line, mark) && line.find_first_of(decimal_digits) != 0) return trim(line);
  }
  return std::nullopt;
}

std::string with_ascii_punctuation(std::string_view text) {
  static constexpr std::pair<std::string_view, char> marks[] = {{"：", ':'}, {"｜", '|'}, {"（", '('}, {"）", ')'},
                                                                {"％", '%'}, {"／", '/'}, {"？", '?'}, {"【", '['},
                                                                {"】", ']'}, {"’", '\''}};
  std::string result;
  while (!text.empty()) {
    const auto* mark = std::ranges::find_if(marks, [&](const auto& each) { return text.starts_with(each.first); });
    const bool wide = mark != std::end(marks);
    result += wide ? mark->second : text.front();
    text.remove_prefix(wide ? mark->first.size() : 1);
  }
  return result;
}

/// Marks that open or close a span go; those inside a word, as in SELF_UPDATE, or between spaces stay.
std::string without_emphasis(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_not_of("*_`", at), text.size());
    if (end == at) {
      result += text[at++];
      continue;
    }
    const char before = at > 0 ? text[at - 1] : '\0';
    const char after = end < text.size() ? text[end] : '\0';
    const bool inside = (is_ascii_word(before) && is_ascii_word(after)) || (before == ' ' && after == ' ');
    if (inside) result += text.substr(at, end - at);
    at = end;
  }
  return result;
}

std::string_view without_markers(std::string_view line) {
  line = trim(skip_all(trim(line), "#"));
  line = after_bullet(line).value_or(line);
  return after_numbering(line).value_or(line);
}

std::string without_remarks(std::string_view text) {
  std::string result;
  int depth = 0;
  for (const char letter : text) {
    if (letter == '(') ++depth;
    if (depth == 0) result += letter;
    if (letter == ')' && depth > 0) --depth;
  }
  return result;
}

/// Splits at the first colon outside brackets.
std::optional<std::pair<std::string_view, std::string_view>> split_at_colon(std::string_view line) {
  int depth = 0;
  for (std::size_t at = 0; at < std::min(line.size(), longest_label); ++at) {
    std::string_view rest = line.substr(at);
    if (rest.starts_with('(') || rest.starts_with("（")) ++depth;
    if (rest.starts_with(')') || rest.starts_with("）")) depth = std::max(depth - 1, 0);
    if (depth == 0 && (take_prefix(rest, ":") || take_prefix(rest, "："))) return {{line.substr(0, at), rest}};
  }
  return std::nullopt;
}

std::optional<std::string_view> name_of_label(std::string_view written, std::span<const Label> labels) {
  if (written.size() > longest_label) return std::nullopt;
  const std::string key = without_remarks(without_lead_in(plain(written)));
  // A label may be given in both languages: "当前进度 / Where We Are".
  for (std::string_view part : split(key, '/')) {
    part = trim(without_markers(part));
    if (part.ends_with('?') || part.ends_with('#')) part = trim(part.substr(0, part.size() - 1));
    for (const Label& label : labels) {
      if (!part.empty() && starts_with_any(part, label.spellings) == part.size()) return label.name;
    }
  }
  return std::nullopt;
}

/// Emphasis that opened before the label closes after its colon or at the end of the line.
std::string_view without_closing_emphasis(std::string_view label, std::string_view value) {
  const bool opened = without_markers(label).find_first_of("*_") == 0;
  if (!opened || label.ends_with('*') || label.ends_with('_')) return value;
  if (value.find_first_of("*_") == 0) return skip_all(value, "*_");
  return value.substr(0, value.find_last_not_of("*_ ") + 1);
}

}  // namespace

std::vector<FormLine> form_lines(std::string_view text) {
  std::vector<FormLine> result;
  take_prefix(text, "\xEF\xBB\xBF");
  for (std::string_view line : lines(text)) {
    if (const std::string_view bare = trim(line); bare.starts_with("```") || bare.starts_with("~~~")) {
      line = skip_all(bare, "`~");
      if (!line.empty() && skip_all(line, "abcdefghijklmnopqrstuvwxyz0123456789+ ").empty()) {
        result.push_back({bare, FormLine::Kind::opening_fence});
        continue;
      }
      result.push_back({bare.substr(0, bare.size() - line.size()), FormLine::Kind::fence});
      if (line.empty()) continue;
    }
    const std::size_t fence = line.ends_with("```") ? line.size() - 3 : line.size();
    result.push_back({line.substr(0, fence)});
    if (fence < line.size()) result.push_back({line.substr(fence), FormLine::Kind::fence});
  }
  return result;
}

bool is_quoted(std::string_view line) { return trim(line).starts_with('>') || trim(line).starts_with("&gt;"); }

bool is_list_item(std::string_view line) { return after_bullet(trim(line)) || after_numbering(trim(line)); }

std::string_view without_lead_in(std::string_view line) {
  for (;; line = trim(line)) {
    const std::size_t close = line.starts_with('[') ? line.find(']') : 0;
    if (const std::string_view rest = chat::after_mentions(line); !rest.empty() && rest != line) {
      line = rest;
    } else if (close > 0 && close < line.size() - 1) {
      line.remove_prefix(close + 1);
    } else if (line.size() >= 4 && line.starts_with("\xF0\x9F")) {
      line.remove_prefix(4);
    } else if (line.size() >= 3 && (line.starts_with('\xE2') || line.starts_with("\xEF\xB8"))) {
      line.remove_prefix(3);
    } else {
      return line;
    }
  }
}

std::size_t starts_with_any(std::string_view text, std::string_view spellings) {
  const auto same = [](char written, char wanted) {
    if (wanted == ' ' && (written == '_' || written == '-')) return true;
    return (written >= 'A' && written <= 'Z' ? written - 'A' + 'a' : written) == wanted;
  };
  std::size_t longest = 0;
  while (!spellings.empty()) {
    const std::string_view spelling = spellings.substr(0, spellings.find('|'));
    spellings.remove_prefix(std::min(spelling.size() + 1, spellings.size()));
    if (!std::ranges::equal(text.substr(0, spelling.size()), spelling, same)) continue;
    const bool cut = text.size() > spelling.size() && is_ascii_word(text[spelling.size()]);
    if (!cut) longest = std::max(longest, spelling.size());
  }
  return longest;
}

bool mentions_any(std::string_view text, std::string_view phrases) {
  const std::string folded = lower(text);
  return std::ranges::any_of(split(phrases, '|'), [&](std::string_view phrase) { return folded.contains(phrase); });
}

std::vector<std::string> cells_of(std::string_view line) {
  std::vector<std::string> cells;
  const std::string ascii = replace_all(line, "｜", "|");
  for (const std::string_view cell : split(ascii, '|')) cells.emplace_back(trim(cell));
  return cells;
}

std::optional<Labelled> read_label(std::string_view line, std::span<const Label> labels) {
  line = trim(line);
  if (line.empty() || is_quoted(line)) return std::nullopt;
  const auto parts = split_at_colon(line);
  if (!parts && after_bullet(line)) return std::nullopt;
  const auto name = name_of_label(parts ? parts->first : line, labels);
  if (!name) return std::nullopt;
  return Labelled{*name, parts ? trim(without_closing_emphasis(parts->first, parts->second)) : ""};
}

std::string write_sections(std::initializer_list<Section> sections) {
  std::string words;
  for (const Section& section : sections) words.append(section.text).append("\n");
  const chat::Language in = chat::language_of(words);
  std::string written;
  for (const auto& [label, text] : sections) {
    if (!text.empty())
      written += phrases::labelled(in, label(in), text.contains('\n') || is_list_item(text) ? "\n" : " ", text);
  }
  return written;
}

std::string plain(std::string_view line) {
  const std::string bare = without_emphasis(with_ascii_punctuation(without_markers(line)));
  return std::string(trim(bare));
}

std::vector<std::string> items(std::string_view section) {
  const auto all = lines(section);
  const bool listed = std::ranges::any_of(all, is_list_item);
  const bool numbered = after_numbering(trim(section)).has_value();
  std::vector<std::string> result;
  std::size_t outermost = std::string_view::npos;
  for (const std::string_view line : all) {
    if (trim(line).empty()) continue;
    const std::size_t indent = line.find_first_not_of(" \t");
    // A section's text is trimmed, so its first item says nothing of the list's indentation.
    const bool marked = numbered ? after_numbering(trim(line)).has_value() : is_list_item(line);
    const bool starts = !listed || (marked && indent <= outermost);
    if (starts && !result.empty()) outermost = indent;
    if (starts || result.empty()) {
      result.emplace_back(without_markers(line));
    } else {
      result.back().append(" ").append(trim(line));
    }
  }
  return result;
}

std::optional<int> first_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of(decimal_digits), text.size()));
  text = text.substr(0, text.find_first_not_of(decimal_digits));
  const auto number = text.size() <= 9 ? to_integer(text) : std::nullopt;
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

}  // namespace crewd::forms
