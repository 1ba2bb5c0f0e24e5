#include "crewd/forms/lessons.hpp"

#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"
#include "crewd/forms/markdown.hpp"

#include "lines.hpp"

namespace crewd::forms {
namespace {

constexpr std::size_t longest_lesson_field = 4000;

constexpr Label lesson_labels[] = {
    {"lesson", "scar|pattern|principle|伤疤|模式|原则"},
    {"content", "content|statement|lesson|内容"},
    {"detail",
     "symptom|problem|what happened|cause|root cause|fix|solution|prevention|steps|check|"
     "现象|问题|根因|原因|解决|解决方案|解决方法|以后如何避免|如何避免|教训|步骤|验证方式"},
    {"scope", "scope|applies to|applicability|boundary|适用边界|适用范围"},
    {"counter", "counter example|counterexample|anti pattern|反例"},
    {"exception", "exception|exceptions|rollback|回滚|例外|回滚建议"},
    {"source", "source|来源|出处"}};

/// Most lines are neither a placeholder nor labelled, and these tell so cheaply.
bool may_be_filler(std::string_view text) {
  return text.size() <= 12 || text.find_first_not_of("-=_*. ") == std::string_view::npos || text.ends_with("）") ||
         std::string_view(")>]*_`").contains(text.back());
}

bool may_have_label(std::string_view line) { return line.contains(':') || line.contains("：") || !is_list_item(line); }

bool is_filler(std::string_view text) {
  if (!may_be_filler(text)) return false;
  const std::string bare = lower(plain(text));
  const auto wrapped = [&](char open, char close) {
    return bare.starts_with(open) && bare.find(close) == bare.size() - 1;
  };
  return bare.find_first_not_of("-=_*. ") == std::string::npos || bare == "…" || bare == "none" || bare == "暂无" ||
         wrapped('(', ')') || wrapped('<', '>') || wrapped('[', ']');
}

std::string_view without_list_mark(std::string_view line) {
  if (!is_list_item(line) || line.find_first_of("-*+0123456789") != 0) return line;
  const std::size_t space = line.find(' ');
  return space <= 3 ? trim(line.substr(space)) : line;
}

/// The text of a list item that is short enough to be a label with no colon; else empty.
std::string_view bare_item(std::string_view line) {
  const std::string_view text = without_list_mark(line);
  return text.size() <= 20 || text.ends_with(')') || text.ends_with("）") ? text : "";
}

class LessonReader {
 public:
  LessonReader(LessonKind kind, bool has_introduction) : kind_(kind), has_introduction_(has_introduction) {}

  void take(std::string_view line) {
    const std::string_view words = trim(line);
    const bool after_blank = std::exchange(blank_, words.empty());
    if (words.empty() || is_quoted(line) || is_filler(words)) return;
    const bool heading = words.starts_with("# ") || words.starts_with("##");
    const bool item = is_list_item(line);
    const bool indented = line.find_first_of(" \t") == 0;
    const bool title = words.starts_with("# ");
    const std::string_view label = may_have_label(line) ? line : bare_item(words);
    if (const auto labelled = title ? std::nullopt : read_label(label, lesson_labels)) {
      takes_items_ = !item && labelled->value.empty();
      take_label(*labelled, words);
    } else if (heading) {
      begin(title ? Start::title : Start::heading);
      heading_ = plain(words);
    } else if (item && !indented && !takes_items_) {
      begin(Start::item);
      add(&Lesson::text, without_list_mark(words));
    } else {
      if (after_blank && !indented && start_ == Start::item) begin(Start::item);
      add(field_, without_list_mark(words));
    }
  }

  std::vector<Lesson> finish() {
    begin(Start::title);
    return std::move(lessons_);
  }

 private:
  /// Prose under a file's title is its introduction, unless it has a lesson's fields.
  enum class Start { title, heading, item };

  void take_label(const Labelled& labelled, std::string_view line) {
    const std::string_view label = labelled.name;
    if (label == "lesson" || (label == "content" && !lesson_.text.empty())) {
      const bool takes_items = takes_items_ && label == "content";
      begin(Start::item);
      takes_items_ = takes_items;
    }
    empty_label_ = label == "detail" && labelled.value.empty() ? plain(line) + " " : "";
    has_fields_ = has_fields_ || empty_label_.empty();
    if (label == "detail") return add(&Lesson::text, labelled.value.empty() ? "" : plain(line));
    add(label == "scope"       ? &Lesson::scope
        : label == "counter"   ? &Lesson::counter_example
        : label == "exception" ? &Lesson::exception
        : label == "source"    ? &Lesson::source
                               : &Lesson::text,
        labelled.value);
  }

  void add(std::string Lesson::* field, std::string_view words) {
    field_ = field;
    std::string& text = lesson_.*field;
    if (words.empty() || text.size() >= longest_lesson_field || is_filler(words)) return;
    if (!text.empty()) text += ' ';
    has_fields_ = has_fields_ || !empty_label_.empty();
    text += std::exchange(empty_label_, {});
    text += head(words, longest_lesson_field);
  }

  void begin(Start start) {
    const bool has_body = !lesson_.text.empty() || !lesson_.scope.empty() || !lesson_.counter_example.empty();
    if (!heading_.empty()) lesson_.text = lesson_.text.empty() ? heading_ : heading_ + ": " + lesson_.text;
    if (has_body && !lesson_.text.empty() && (start_ != Start::title || has_fields_ || !has_introduction_)) {
      lesson_.kind = kind_;
      lessons_.push_back(std::move(lesson_));
    }
    lesson_ = {};
    heading_.clear();
    empty_label_.clear();
    field_ = &Lesson::text;
    start_ = start;
    has_fields_ = takes_items_ = false;
  }

  LessonKind kind_;
  bool has_introduction_;
  std::vector<Lesson> lessons_;
  Lesson lesson_;
  std::string heading_;
  std::string empty_label_;  ///< It counts only once there is text under it, or a blank form would be a lesson.
  std::string Lesson::* field_ = &Lesson::text;
  Start start_ = Start::title;
  bool has_fields_ = false;
  bool takes_items_ = false;  ///< A label stands alone on its line, so a list under it is its text.
  bool blank_ = false;
};

std::vector<Lesson> read_with(LessonReader reader, std::string_view markdown) {
  const std::string text = replace_all(without_comments(markdown), "\u00A0", " ");
  bool in_code = false;
  for (const std::string_view line : lines(text)) {
    const bool fence = trim(line).starts_with("```");
    if (fence) in_code = !in_code;
    if (!fence && !in_code) reader.take(line);
  }
  return reader.finish();
}

}  // namespace

std::vector<Lesson> read_lessons(std::string_view markdown, LessonKind kind) {
  return read_with({kind, true}, markdown);
}

std::vector<Lesson> read_lesson_note(std::string_view markdown, LessonKind kind) {
  return read_with({kind, false}, markdown);
}

std::string write_lesson(const Lesson& lesson) {
  std::string text = fmt::format("- {}: {}\n", capitalised(name(lesson.kind)), lesson.text);
  const std::pair<const char*, const std::string&> fields[] = {{"Scope", lesson.scope},
                                                               {"Counter-example", lesson.counter_example},
                                                               {"Exception", lesson.exception},
                                                               {"Source", lesson.source}};
  for (const auto& [label, value] : fields) {
    if (!value.empty()) text += fmt::format("  - {}: {}\n", label, value);
  }
  return text;
}

}  // namespace crewd::forms
