// What an orchestrator writes: the spec, its marks on the criteria, and the close.
#include "crewd/forms/discussions.hpp"

#include <algorithm>
#include <cctype>

#include <re2/re2.h>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"

#include "lines.hpp"

namespace crewd::forms {
namespace {

constexpr std::string_view marks_spellings = "criteria status|验收状态|标准状态";
constexpr std::string_view met_words = " met | pass | passed | satisfied | done |满足|达成|达标|通过|完成";
constexpr std::string_view unmet_words =
    " not met | unmet | not yet | not satisfied | not done | partially met | partly met | fail | failed | pending |"
    "未满足|不满足|未达|未通过|不通过|未完成|部分满足|部分达成|部分完成";

constexpr Label spec_labels[] = {
    {"topic", "topic|主题|议题"},
    {"goal", "goal|goals|objective|目标"},
    {"criteria", "acceptance criteria|criteria|success criteria|验收标准"},
    {"rounds", "max rounds|maximum rounds|maxrounds|round limit|rounds|最大轮次|轮次上限|最大轮数"},
    {"other", "stop conditions|termination|termination conditions|participants|question|终止条件|参与者"},
};

constexpr Label close_labels[] = {
    {"topic", "topic|主题|议题"},
    {"consensus", "consensus|conclusion|共识|结论"},
    {"marks", marks_spellings},
    {"actions", "actions|next actions|后续任务|行动项"},
    {"signal", "signal|signal score|信号"},
    {"other", "participants|rounds used|参与者|使用轮次"},
};

/// Each "#" is the number.
constexpr std::string_view round_limit_phrases =
    R"((?:at most|up to|no more than|max|maximum|maximum of|limit of|limited to|within) # rounds?\b|)"
    R"(\b#[ -]rounds? (?:max|at most|limit|cap)|(?:max|maximum) rounds\W{1,4}#\b|round \d+ ?/ ?#|)"
    R"((?:最多|至多|不超过|上限|达到)\p{Han}{0,2}? ?# ?轮|# ?轮(?:以内|之内|为限)|最大轮[次数][^\pL\d]{0,4}#|)"
    R"(第 ?\d+ ?/ ?# ?轮)";
constexpr std::string_view number_words =
    "one|two|three|four|five|six|seven|eight|nine|ten|一|两|三|四|五|六|七|八|九|十";

int occurrences(std::string_view text, std::string_view signs) {
  int count = 0;
  for (const std::string_view sign : split(signs, '|')) {
    for (auto at = text.find(sign); at != std::string_view::npos; at = text.find(sign, at + sign.size())) ++count;
  }
  return count;
}

Marks count_marks(std::string_view text) {
  return {occurrences(text, "✅|✔|✓|☑|[x]|[X]|:white_check_mark:"), occurrences(text, "❌|✗|✘|⬜|⚠|🔄|⏳|[ ]|:x:")};
}

/// The first question often follows the last section with no label of its own.
std::string_view first_paragraph(std::string_view section) {
  std::size_t length = 0;
  bool gap = false;
  for (const std::string_view line : split(section, '\n')) {
    const bool addresses = chat::after_mentions(trim(line)) != trim(line) || trim(line).starts_with('@');
    if (addresses || (gap && !trim(line).empty() && !is_list_item(line))) break;
    gap = trim(line).empty();
    length += line.size() + 1;
  }
  return section.substr(0, length);
}

/// The marks under their own label, where each criterion may also be judged in words.
Marks count_status(std::string_view section) {
  Marks marks = count_marks(section);
  if (marks != Marks{}) return marks;
  for (const std::string& item : items(first_paragraph(section))) {
    std::string words = " " + item + " ";
    std::ranges::replace_if(words, [](unsigned char letter) { return std::ispunct(letter) != 0; }, ' ');
    words = replace_all(words, "：", " ");
    if (mentions_any(words, unmet_words)) {
      ++marks.unmet;
    } else if (mentions_any(words, met_words)) {
      ++marks.met;
    }
  }
  return marks;
}

}  // namespace

std::optional<int> read_round_limit(std::string_view text) {
  if (!mentions_any(text, "round|轮")) return std::nullopt;
  const std::string number = fmt::format(R"((?:\d{{1,3}}|{}))", number_words);
  static const RE2 phrase("(" + replace_all(round_limit_phrases, "#", number) + ")");
  static const RE2 last_number("(" + number + R"()(?: ?轮.*|[ -]round.*)?$)");
  std::string found;
  std::string word;
  if (!RE2::PartialMatch(replace_all(lower(text), "*", ""), phrase, &found) ||
      !RE2::PartialMatch(found, last_number, &word)) {
    return std::nullopt;
  }
  const auto words = split(number_words, '|');
  const auto spelled = std::ranges::find(words, word);
  return spelled == words.end() ? first_number(word) : static_cast<int>(spelled - words.begin()) % 10 + 1;
}

std::optional<int> read_standing_round_limit(std::string_view rules) {
  for (const std::string_view line : lines(rules)) {
    if (!mentions_discussion(line) && !mentions_any(line, "thread|round limit|轮次上限")) continue;
    if (const auto limit = read_round_limit(line)) return limit;
  }
  return std::nullopt;
}

std::optional<Spec> read_spec(std::string_view text) {
  const auto form = read_form(text, {"discussion spec", spec_labels});
  if (!form) return std::nullopt;
  const Sections& sections = form->sections;
  Spec spec{.text = form->text, .criteria = items(first_paragraph(sections["criteria"]))};
  for (const std::string& topic : {sections["topic"], form->cells.front(), form->cells.back(), sections["goal"]}) {
    if (spec.topic.empty()) spec.topic = excerpt(plain(topic.substr(0, topic.find('\n'))), 120);
  }
  spec.max_rounds = first_number(first_paragraph(sections["rounds"]));
  if (!spec.max_rounds) spec.max_rounds = read_round_limit(form->text);
  return spec;
}

std::string write_spec(const Card& card, int max_rounds) {
  std::string criteria;
  int number = 0;
  for (const std::string& criterion : items(card.done_when)) criteria += fmt::format("{}. {}\n", ++number, criterion);
  return "DISCUSSION SPEC" + write_sections({{phrases::label_topic, card.title},
                                             {phrases::label_goal, card.objective},
                                             {phrases::label_acceptance_criteria, trim(criteria)},
                                             {phrases::label_max_rounds, std::to_string(max_rounds)}});
}

std::optional<Marks> read_marks(std::string_view text, std::size_t criteria) {
  const Sections sections = read_sections(text, close_labels);
  const bool labelled = sections.has("marks");
  const Marks marks = labelled ? count_status(sections["marks"]) : count_marks(text);
  const auto count = static_cast<std::size_t>(marks.met) + static_cast<std::size_t>(marks.unmet);
  const bool judged = labelled ? count > 0 : count >= criteria && (count > 1 || marks.unmet > 0);
  return judged ? std::optional(marks) : std::nullopt;
}

std::optional<Close> read_close(std::string_view text) {
  const auto form = read_form(text, {"discussion close", close_labels});
  if (!form) return std::nullopt;
  const Sections& sections = form->sections;
  const std::string consensus = plain(sections["consensus"]);
  const bool denied = consensus.contains("未达成") || starts_with_any(consensus, "no consensus|none|not reached") > 0;
  return Close{.text = form->text,
               .topic = plain(sections["topic"]),
               .consensus = sections["consensus"],
               .actions = sections["actions"],
               .agreed = !denied && count_status(sections["marks"]).unmet == 0,
               .signal = first_number(sections["signal"])};
}

std::string write_close(const Close& close, int rounds, int max_rounds) {
  return "DISCUSSION_CLOSE" +
         write_sections({{phrases::label_topic, close.topic},
                         {phrases::label_consensus, close.consensus},
                         {phrases::label_actions, close.actions},
                         {phrases::label_rounds_used, fmt::format("{}/{}", rounds, max_rounds)},
                         {phrases::label_signal, close.signal ? std::to_string(*close.signal) : ""}});
}

bool mentions_discussion(std::string_view text) { return mentions_any(text, "discuss|debate|讨论|辩论"); }

}  // namespace crewd::forms
