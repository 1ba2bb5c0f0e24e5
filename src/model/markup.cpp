#include "markup.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"

#include "text_calls.hpp"

namespace crewd::model {
namespace {

constexpr auto nowhere = std::string_view::npos;
/// Each may be read to the end of the reply. A model that writes more of them is stuck in a loop.
constexpr int max_mentions = 32;
constexpr std::string_view code_indent = "    ";
constexpr std::string_view reasoning_names[] = {"think", "thinking", "thought", "reasoning", "antthinking"};

bool is_reasoning_tag(const Tag& tag) { return std::ranges::count(reasoning_names, tag.name) > 0; }

bool opens_reasoning(const Tag& tag) {
  return (is_reasoning_tag(tag) && !tag.closing) || tag.name == "begin_of_thought" || tag.name == "start_thinking";
}

bool closes_reasoning(const Tag& tag) {
  return (tag.closing && (is_reasoning_tag(tag) || tag.name == "channel")) || tag.name == "end_of_thought" ||
         tag.name == "end_thinking";
}

bool opens_answer(const Tag& tag) { return !tag.closing && (tag.name == "final" || tag.name == "answer"); }

template <class Predicate>
std::optional<FoundTag> find_tag(std::string_view text, std::size_t from, Predicate wanted) {
  auto found = next_tag(text, from);
  while (found && !wanted(found->tag)) found = next_tag(text, found->end());
  return found;
}

/// The inside of a code block that is the whole of `text`, closed or not; else nothing.
std::string_view sole_code_block(std::string_view text) {
  text = trim(text);
  if (!text.starts_with("```") || !text.contains('\n')) return {};
  text.remove_prefix(text.find('\n'));
  const std::size_t end = text.find("\n```");
  return end == nowhere || end + 4 == text.size() ? trim(text.substr(0, end)) : std::string_view();
}

/// Empty when it is indented as code.
std::string_view last_paragraph(std::string_view text) {
  text = trim(text);
  const std::size_t gap = text.rfind("\n\n");
  if (gap != nowhere) text.remove_prefix(gap + 2);
  return text.starts_with(code_indent) ? "" : text;
}

/// The inside of a pair of tags that is the whole of `text`; else all of it.
std::string_view without_wrapper(std::string_view text) {
  text = trim(text);
  const auto open = read_tag(text);
  if (!open) return text;
  const std::string close = "</" + open->name + ">";
  if (!text.substr(open->size).ends_with(close)) return text;
  return text.substr(open->size, text.size() - open->size - close.size());
}

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> ends) {
  return std::ranges::any_of(ends, [&](std::string_view end) { return text.ends_with(end); });
}

/// What stands between two tags that are only spoken of: " and ", "..." or "和".
bool only_joins(std::string_view between) {
  if (between.starts_with(' ') && between.ends_with(' ')) return between.size() <= 6;
  return between == "..." || (between.size() == 3 && count_characters(between) == 1);
}

/// One pass over a reply, which copies what is for people.
class MarkupParser {
 public:
  MarkupParser(std::string_view reply, std::span<const ToolSpec> tools, bool growing)
      : reply_(reply), tools_(tools), growing_(growing) {}

  ParsedText parse() && {
    while (at_ < reply_.size()) {
      const std::size_t next = std::min(reply_.find_first_of("<[\xE2`~>", at_), reply_.size());
      copy_to(next);
      if (at_ == reply_.size()) break;
      if (const std::size_t end = end_of_quoted(); end != at_) {
        copy_to(end);
      } else if (const auto tag = read_tag(rest())) {
        take(*tag);
      } else if (growing_ && may_become_tag(rest())) {
        skip_to(reply_.size());
      } else {
        copy_to(at_ + 1);
      }
    }
    if (changed_) parsed_.text = std::string(trim(parsed_.text));
    return std::move(parsed_);
  }

 private:
  [[nodiscard]] std::string_view rest() const { return reply_.substr(at_); }

  void copy_to(std::size_t end) {
    const std::string_view piece = reply_.substr(at_, end - at_);
    has_words_ = has_words_ || !trim(piece).empty();
    parsed_.text += piece;
    at_ = end;
  }

  void skip_to(std::size_t end) {
    at_ = end;
    changed_ = true;
  }

  [[nodiscard]] bool at_line_start() const {
    const std::size_t last = parsed_.text.find_last_not_of(" \t");
    return last == nowhere || parsed_.text[last] == '\n';
  }

  [[nodiscard]] bool is_blank_from(std::size_t from) const {
    return reply_.find_first_not_of(" \t\r\n", from) == nowhere;
  }

  /// Whether the tag from here to `end` is a word of a sentence, as in: it ends at "</think>", as a rule.
  [[nodiscard]] bool in_sentence(std::size_t end) const {
    const std::string_view before = parsed_.text;
    const bool follows_word = ends_with_any(before, {" ", "(", "\"", "'", "“", "（"}) && has_words_ &&
                              !ends_with_any(before, {"  ", "\n ", ". ", "! ", "? ", ".\"", "。 "});
    return follows_word && reply_.substr(end).find_first_of(" .,;)\"'") == 0 && !is_blank_from(end);
  }

  [[nodiscard]] bool starts_indented_code() const {
    return has_words_ && parsed_.text.ends_with(code_indent) && at_line_start();
  }

  /// The marks that end a block of code start or end their line. Others are part of the code.
  [[nodiscard]] std::size_t end_of_block(std::string_view run) const {
    for (auto at = reply_.find(run, line_end_); at != nowhere;) {
      const std::size_t end = std::min(reply_.find_first_not_of(run.front(), at), reply_.size());
      if (reply_[reply_.find_last_not_of(' ', at - 1)] == '\n' || reply_.substr(end).starts_with('\n')) return end;
      at = reply_.find(run, end);
    }
    return reply_.size();
  }

  /// The end of the code or the quoted line that starts here; `at_` when none does.
  std::size_t end_of_quoted() {
    const char mark = reply_[at_];
    if (line_end_ <= at_) line_end_ = std::min(reply_.find('\n', at_), reply_.size());
    if (mark != '`' && mark != '~' && mark != '>') return starts_indented_code() ? line_end_ : at_;
    if (mark == '>') return at_line_start() ? line_end_ : at_;
    const std::string_view run = rest().substr(0, rest().find_first_not_of(mark));
    const bool is_fence = run.size() >= 3 && (mark == '`' || at_line_start());
    if (!is_fence && mark == '~') return at_ + run.size();
    const bool is_block = is_fence && at_line_start();
    const std::size_t limit = is_fence && !is_block ? reply_.size() : line_end_;
    const std::size_t close = reply_.substr(0, limit).find(run, at_ + run.size());
    if (close != nowhere) return close + run.size();
    return is_block ? end_of_block(run) : at_ + run.size();
  }

  void take(const Tag& tag) {
    const std::size_t end = at_ + tag.size;
    if (opens_call(tag)) return take_calls(tag);
    if (opens_reasoning(tag)) return take_reasoning(end);
    if (closes_reasoning(tag)) return take_end_of_reasoning(end);
    if (tag.special && in_sentence(end)) return copy_to(end);
    if (tag.special && (tag.name == "channel" || tag.name == "start")) return take_channel(end);
    if (opens_answer(tag)) return take_answer(tag);
    const bool closes_ours = tag.closing && (tag.name == "final" || (tag.name == "tool_call" && mentions_ == 0) ||
                                             (tag.name == "answer" && in_answer_));
    return tag.special || closes_ours ? skip_to(end) : copy_to(end);
  }

  /// "Wrap it in <tool_call> tags" only speaks of a call.
  void take_calls(const Tag& tag) {
    const std::size_t end = at_ + tag.size;
    const std::string_view after = reply_.substr(end);
    const bool has_body =
        (trim(after).find_first_of("{[<") == 0 && !after.starts_with("</")) || after.starts_with('\n');
    const bool certain =
        (tag.special && !in_sentence(end)) || has_body || at_line_start() || ++mentions_ > max_mentions;
    if (growing_) return skip_to(reply_.size());
    parsed_.calls = read_marked_up_calls(rest(), tools_);
    if (parsed_.calls.empty() && !certain) return copy_to(end);
    if (parsed_.calls.empty()) parsed_.flaw = ParsedText::Flaw::unreadable_call;
    skip_to(reply_.size());
  }

  void take_reasoning(std::size_t from) {
    const auto close = never_closed_ ? std::nullopt : find_tag(reply_, from, closes_reasoning);
    never_closed_ = !close;
    const bool in_line = has_words_ && !parsed_.text.ends_with('\n');
    if (close && in_line && only_joins(reply_.substr(from, close->at - from))) return copy_to(close->end());
    if (close && (growing_ || !is_blank_from(close->end()))) return skip_to(close->end());
    if (growing_) return skip_to(reply_.size());
    if (!close && !at_line_start()) return copy_to(from);
    // Nothing follows the reasoning, so the answer may be inside it.
    std::optional<FoundTag> answer;
    for (auto found = find_tag(reply_, from, opens_answer); found; found = find_tag(reply_, found->end(), opens_answer))
      answer = found;
    if (!answer && !close) answer = find_tag(reply_, from, opens_call);
    if (answer) return skip_to(answer->at);
    if (close || !trim(parsed_.text).empty()) return skip_to(reply_.size());
    parsed_.flaw = ParsedText::Flaw::ambiguous;
    skip_to(from);
  }

  /// Some templates open the reasoning themselves, so that the reply only closes it.
  void take_end_of_reasoning(std::size_t end) {
    if (!changed_ && in_sentence(end)) return copy_to(end);
    if (growing_ || !is_blank_from(end)) parsed_.text.clear();
    skip_to(end);
  }

  /// What comes before `<final>` is the model's own notes. `<answer>` may be anyone's XML, unless it comes first.
  void take_answer(const Tag& tag) {
    const std::size_t end = at_ + tag.size;
    const auto is_close = [&](const Tag& other) { return other.closing && other.name == tag.name; };
    const auto next = next_tag(reply_, end);
    const bool is_pair = next && is_close(next->tag);
    if (!trim(parsed_.text).empty()) {
      if (tag.name == "answer") return copy_to(end);
      if (!at_line_start() && !is_pair) return growing_ ? skip_to(reply_.size()) : copy_to(end);
    }
    if (!in_answer_ && !is_blank_from(end) && !(is_pair && next->at == end)) parsed_.text.clear();
    in_answer_ = true;
    skip_to(end);
  }

  /// One message of OpenAI's harmony format: a header, `<|message|>`, and a body. Gemma's thought has no header.
  void take_channel(std::size_t from) {
    if (reply_.substr(from).starts_with("thought")) return take_reasoning(from);
    const auto start = find_tag(reply_, from, [](const Tag& tag) { return tag.special && tag.name == "message"; });
    if (!start) {
      parsed_.flaw = ParsedText::Flaw::unreadable_call;
      return skip_to(reply_.size());
    }
    const std::string_view header = reply_.substr(from, start->at - from);
    const auto stop = find_tag(reply_, start->end(), [](const Tag& tag) { return tag.special; });
    const std::size_t end = stop ? stop->at : reply_.size();
    const std::size_t to = header.find("to=");
    if (to == nowhere) return skip_to(header.contains("analysis") ? end : start->end());
    const std::string_view name = header.substr(to + 3, header.find_first_of(" <", to) - to - 3);
    parsed_.calls = {call_named(name, std::string(reply_.substr(start->end(), end - start->end())))};
    skip_to(reply_.size());
  }

  std::string_view reply_;
  std::span<const ToolSpec> tools_;
  bool growing_;
  ParsedText parsed_;
  std::size_t at_ = 0;
  std::size_t line_end_ = 0;
  int mentions_ = 0;
  bool has_words_ = false;
  bool changed_ = false;
  bool in_answer_ = false;
  bool never_closed_ = false;
};

}  // namespace

ParsedText parse_markup(std::string_view reply, std::span<const ToolSpec> tools) {
  ParsedText parsed = MarkupParser(reply, tools, false).parse();
  if (!parsed.calls.empty()) parsed.flaw = ParsedText::Flaw::none;
  if (!parsed.calls.empty() || parsed.flaw != ParsedText::Flaw::none) return parsed;
  if (auto calls = read_json_calls(without_wrapper(parsed.text), tools); !calls.empty())
    return {.calls = std::move(calls)};
  if (resembles_call(sole_code_block(parsed.text), tools) || resembles_call(last_paragraph(parsed.text), tools)) {
    parsed.flaw = ParsedText::Flaw::ambiguous;
  }
  return parsed;
}

std::string text_so_far(std::string_view reply) {
  std::string text = MarkupParser(reply, {}, true).parse().text;
  const std::string_view block = sole_code_block(text);
  std::string_view start = block.empty() ? trim(text) : block;
  if (start.starts_with('[')) start = trim(start.substr(1));
  return start.empty() || start.starts_with('{') ? "" : text;
}

}  // namespace crewd::model
