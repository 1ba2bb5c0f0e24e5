// The one reader of the crew's written forms, in English and Chinese: a header line, then labelled sections.
// Headings, numbering, bold with one or two stars, code fences, full-width punctuation, letter case and CRLF make no
// difference. Pure functions, in linear time.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/forms/markdown.hpp"

namespace crewd::forms {

struct Label {
  std::string_view name;
  /// In lower case, separated by "|": "rollback|rollback plan|回滚方式".
  std::string_view spellings;
};

/// A section starts at a line that holds a label alone, or a label and a colon, and runs to the next.
struct Sections {
  /// By Label::name. A section that is written twice has both texts.
  std::map<std::string, std::string, std::less<>> by_name;
  /// What comes before the first label.
  std::string preamble;

  /// Empty when there is no such section.
  [[nodiscard]] const std::string& operator[](std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return by_name.contains(name); }
};

/// For text that has no header, such as a `Status:` report or a review. Quoted lines start no section.
[[nodiscard]] Sections read_sections(std::string_view text, std::span<const Label> labels);

struct Layout {
  /// The header's first words, spelled as a Label's are. A space also matches "_" and "-".
  std::string_view headers;
  std::span<const Label> labels;
};

struct Form {
  /// The rest of the header, split at "|". The first is what follows the keyword, and may be empty.
  std::vector<std::string> cells;
  Sections sections;
  /// As written, from the header to the end of its code fence, the next form or the message.
  std::string text;
  /// The message without it. A last paragraph of prose counts as both.
  std::string rest;
};

/// The first form of this layout. One that is only talked about is none: named in a sentence, quoted with ">",
/// introduced as an example or a template, or with a template's placeholders in its header.
[[nodiscard]] std::optional<Form> read_form(std::string_view text, const Layout& layout);

/// One line without its heading marks, bullet, number and emphasis, and with ASCII for full-width punctuation.
[[nodiscard]] std::string plain(std::string_view line);
/// The first whole number in the text.
[[nodiscard]] std::optional<int> first_number(std::string_view text);

}  // namespace crewd::forms
