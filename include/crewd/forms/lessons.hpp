// Lessons as Markdown. Pure functions, in linear time.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/enum_names.hpp"

namespace crewd::forms {

/// Stored as numbers, in the order in which they are shown.
enum class LessonKind { scar = 0, pattern = 1, principle = 2 };
BOOST_DESCRIBE_ENUM(LessonKind, scar, pattern, principle)
inline constexpr std::array lesson_kinds{LessonKind::scar, LessonKind::pattern, LessonKind::principle};
using crewd::name;

struct Lesson {
  LessonKind kind = LessonKind::scar;
  std::string text;
  std::string scope;
  std::string counter_example;
  std::string exception;
  std::string source;

  // Once it is indexed.
  std::int64_t id = 0;
  std::string agent;  ///< Whose workspace holds it.
  std::string path;
  bool shared = true;  ///< Otherwise only that agent is shown it.

  bool operator==(const Lesson&) const = default;
};

/// A lesson is a list item, a paragraph, or a heading with text under it; labelled lines, in English or Chinese, give
/// its fields. A file's title and introduction, placeholders, comments, quotes and code are left out.
[[nodiscard]] std::vector<Lesson> read_lessons(std::string_view markdown, LessonKind kind);
/// The same for a file on one subject, whose title and first paragraphs are a lesson too.
[[nodiscard]] std::vector<Lesson> read_lesson_note(std::string_view markdown, LessonKind kind);

/// A list item that read_lessons() reads back, whatever comes before it. Each field must be one line.
[[nodiscard]] std::string write_lesson(const Lesson& lesson);

}  // namespace crewd::forms
