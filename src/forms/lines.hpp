// One line of a written form, seen through its decoration.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/phrases/labels.hpp"

#include "reader.hpp"

namespace crewd::forms {

/// A code fence is a line of its own here, also where a chat has let it share one with text.
struct FormLine {
  enum class Kind { text, fence, opening_fence };
  std::string_view text;
  Kind kind = Kind::text;
};
[[nodiscard]] std::vector<FormLine> form_lines(std::string_view text);

[[nodiscard]] bool is_list_item(std::string_view line);
/// Without emoji, mentions and a speaker's "[Name]" at its start.
[[nodiscard]] std::string_view without_lead_in(std::string_view line);
/// The length of the spelling that the text starts with, as a whole word; 0 for none.
[[nodiscard]] std::size_t starts_with_any(std::string_view text, std::string_view spellings);
/// Whether the text holds one of these lower-case phrases, separated by "|".
[[nodiscard]] bool mentions_any(std::string_view text, std::string_view phrases);
/// A table row's or a header's cells, trimmed.
[[nodiscard]] std::vector<std::string> cells_of(std::string_view line);

struct Labelled {
  std::string_view name;
  std::string_view value;
};
[[nodiscard]] std::optional<Labelled> read_label(std::string_view line, std::span<const Label> labels);
/// A new line with the label and the text; nothing when there is no text.
struct Section {
  phrases::Phrase<> label;
  std::string_view text;
};
/// Each that has any text, on a new line. The labels are in the language of the texts.
[[nodiscard]] std::string write_sections(std::initializer_list<Section> sections);

}  // namespace crewd::forms
