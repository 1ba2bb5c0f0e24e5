#include "reader.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"

#include "lines.hpp"

namespace crewd::forms {
namespace {

/// Each header that turns out to be talk costs one pass over the text.
constexpr int most_headers_tried = 16;
constexpr std::string_view every_header =
    "closeout|checkpoint|task card|self update|ops review|discussion spec|discussion close";
constexpr std::string_view example_cues =
    "example|a sample|for instance|e.g.|look like|looks like|like this|format is|template is| wrote| said|"
    "例如|比如|示例|例子|举例|样例|长这样";

using FormLines = std::span<const FormLine>;

struct FormHeader {
  std::vector<std::string> cells;
  bool capitals = false;
};

std::optional<FormHeader> read_header(std::string_view line, std::string_view spellings) {
  if (is_quoted(line) || is_list_item(line)) return std::nullopt;
  const std::string bare = plain(line);
  std::string_view text = without_lead_in(bare);
  const std::size_t length = starts_with_any(text, spellings);
  if (length == 0) return std::nullopt;

  const std::string_view keyword = text.substr(0, length);
  FormHeader header{cells_of(text.substr(length)), keyword == upper(keyword)};
  if (header.cells.empty()) header.cells.emplace_back();
  std::string& first = header.cells.front();
  for (const std::string_view mark : {":", "- ", "—", "–"}) {
    if (!first.starts_with(mark)) continue;
    first = std::string(trim(first.substr(mark.size())));
    return header;
  }
  // Anything longer than a type letter, a number or a remark makes the line a sentence.
  const bool sentence =
      first.size() > 4 && !first.starts_with('(') && (header.cells.size() == 1 || first.contains(' '));
  return sentence ? std::nullopt : std::optional(header);
}

bool starts_next_form(std::string_view line) {
  const auto header = read_header(line, every_header);
  return header && header->capitals && (header->cells.size() > 1 || header->cells.front().empty());
}

bool is_rule(std::string_view line) {
  line = trim(line);
  return line.size() >= 3 && line.find_first_not_of("-=_*") == std::string_view::npos;
}

struct FormBody {
  Sections sections;
  std::size_t length = 0;      ///< In lines.
  std::size_t last_label = 0;  ///< The line after the last one that had a label.
  bool wrapped = false;        ///< It lies in a code fence, which the line after it closes.
};

/// A fence that opens before the first label wraps the form. A later one is part of a section, and holds no labels.
FormBody read_body(FormLines all, std::span<const Label> labels, bool wrapped, bool is_form) {
  FormBody body{.wrapped = wrapped};
  std::string* section = &body.sections.preamble;
  bool in_code = false;
  for (; body.length < all.size(); ++body.length) {
    const auto& [line, kind] = all[body.length];
    if (kind == FormLine::Kind::fence && body.wrapped && !in_code) {
      if (is_form && (body.last_label > 0 || !wrapped)) break;
      body.wrapped = false;
      continue;
    }
    if (kind != FormLine::Kind::text && body.last_label == 0 && !body.wrapped) {
      body.wrapped = true;
      continue;
    }
    if (kind != FormLine::Kind::text) in_code = !in_code;
    const bool prose = kind == FormLine::Kind::text && !in_code;
    if (prose && is_form && starts_next_form(line)) break;
    if (prose && is_rule(line)) continue;
    const auto labelled = prose ? read_label(line, labels) : std::nullopt;
    if (labelled) {
      section = &body.sections.by_name[std::string(labelled->name)];
      body.last_label = body.length + 1;
    }
    section->append(labelled ? labelled->value : line).append("\n");
  }
  body.sections.preamble = std::string(trim(body.sections.preamble));
  for (auto& [name, text] : body.sections.by_name) text = std::string(trim(text));
  return body;
}

bool is_placeholder(std::string_view text) {
  const std::string bare = plain(text);
  if (bare == "..." || bare == "…" || bare.ends_with("A/P/S") || bare.starts_with("YYYY")) return true;
  const bool angled =
      bare.starts_with('<') && bare.ends_with('>') && chat::after_mentions(bare) == bare && !bare.contains("://");
  return angled || (bare.starts_with('{') && bare.ends_with('}')) || equal_ignoring_case(bare, "[title]");
}

bool is_template(const FormHeader& header, const Sections& sections) {
  const auto blank =
      std::ranges::count_if(sections.by_name, [](const auto& each) { return is_placeholder(each.second); });
  const auto named = std::span(header.cells).first(std::min<std::size_t>(header.cells.size(), 2));
  return std::ranges::any_of(named, is_placeholder) || static_cast<std::size_t>(blank) * 2 > sections.by_name.size();
}

bool introduces_example(std::string_view line) {
  const std::string bare = plain(line);
  return (bare.ends_with(':') || starts_with_any(bare, "example|示例") > 0) &&
         mentions_any(tail(bare, 80), example_cues);
}

/// Where a last paragraph of prose begins, else the body's length.
std::size_t afterword_in(FormLines all, const FormBody& body) {
  for (std::size_t at = body.length; at > body.last_label + 1 && !body.wrapped; --at) {
    const auto& [line, kind] = all[at - 1];
    if (kind != FormLine::Kind::text || is_list_item(line) || trim(line).starts_with('|')) break;
    if (!trim(line).empty() && trim(all[at - 2].text).empty()) return at - 1;
  }
  return body.length;
}

/// `opened` is the line on which the header's fence opened, or else the header's own.
Form assemble(std::string_view text, FormLines all, std::size_t opened, std::size_t header, FormBody body) {
  const auto offset = [&](std::size_t line) {
    return line < all.size() ? static_cast<std::size_t>(all[line].text.data() - text.data()) : text.size();
  };
  const std::size_t end = header + 1 + body.length;
  const bool closed = body.wrapped && end < all.size() && all[end].kind == FormLine::Kind::fence;
  const std::size_t resumes = closed ? end + 1 : header + 1 + afterword_in(all.subspan(header + 1), body);
  const std::size_t stop = closed && opened == header ? end + 1 : end;
  const std::string rest = std::string(text.substr(0, offset(opened))).append(text.substr(offset(resumes)));
  return {.sections = std::move(body.sections),
          .text = std::string(trim(text.substr(offset(header), offset(stop) - offset(header)))),
          .rest = std::string(trim(rest))};
}

}  // namespace

const std::string& Sections::operator[](std::string_view name) const {
  static const std::string none;
  const auto found = by_name.find(name);
  return found == by_name.end() ? none : found->second;
}

Sections read_sections(std::string_view text, std::span<const Label> labels) {
  return read_body(form_lines(text), labels, false, false).sections;
}

std::optional<Form> read_form(std::string_view text, const Layout& layout) {
  // Nearly every text ends here, so that a plain answer costs one search.
  std::string keywords;
  for (const auto spelling : split(layout.headers, '|')) keywords.append(split(spelling, ' ').front()).append("|");
  if (!mentions_any(text, std::string_view(keywords).substr(0, keywords.size() - 1))) return std::nullopt;

  const std::vector<FormLine> all = form_lines(text);
  std::optional<std::size_t> fence;
  std::string_view previous;
  int tried = 0;
  for (std::size_t at = 0; at < all.size() && tried < most_headers_tried; ++at) {
    const auto& [line, kind] = all[at];
    if (kind != FormLine::Kind::text) {
      fence = fence ? std::nullopt : std::optional(at);
      continue;
    }
    if (auto header = read_header(line, layout.headers); header && !introduces_example(previous)) {
      ++tried;
      FormBody body = read_body(FormLines(all).subspan(at + 1), layout.labels, fence.has_value(), true);
      const bool stands_alone = header->capitals && header->cells.size() > 1 && !trim(line).starts_with('`');
      if ((stands_alone || body.last_label > 0) && !is_template(*header, body.sections)) {
        Form form = assemble(text, all, fence.value_or(at), at, std::move(body));
        form.cells = std::move(header->cells);
        return form;
      }
    }
    if (!trim(line).empty()) previous = line;
  }
  return std::nullopt;
}

}  // namespace crewd::forms
