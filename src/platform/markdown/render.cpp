#include <algorithm>
#include <cctype>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <cmark-gfm-core-extensions.h>
#include <fmt/format.h>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/platform/markdown.hpp"

#include "markdown_limits.hpp"
#include "placeholders.hpp"
#include "table.hpp"

namespace crewd::platform {
namespace {

constexpr std::string_view zero_width_space = "\u200B";
constexpr std::size_t max_indent_levels = 8;

/// Where there is no escape for a backtick, and any three are a fence.
std::string break_fences(std::string_view text, const Dialect& dialect) {
  if (!dialect.marks_are_text || !text.contains(code_fence)) return std::string(text);
  std::string broken;
  int run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    if (run == 3) {
      broken += zero_width_space;
      run = 1;
    }
    broken += c;
  }
  return broken;
}

std::string as_plain_text(std::string_view markdown, const Dialect& dialect) {
  return break_fences(escape_markup(trim(markdown)), dialect);
}

std::string_view language_of(cmark_node* code_block) {
  const std::string_view info = cmark_node_get_fence_info(code_block);
  return info.substr(0, std::min<std::size_t>(info.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+#-"), 20));
}

/// The only way in which the library's extensions name their nodes.
bool is_a(cmark_node* node, std::string_view type) { return cmark_node_get_type_string(node) == type; }

bool joins_word(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  return value > 0x7F || std::isalnum(value) != 0;
}

bool is_indented(std::string_view line) {
  while (line.starts_with('>')) line.remove_prefix(line.starts_with("> ") ? 2 : 1);
  return line.starts_with(' ') || line.starts_with('\t');
}

/// Takes the nodes in the order of the text. Text gathers unescaped in `line_`, and moves to `out_` when its block
/// ends.
class Renderer {
 public:
  Renderer(const Dialect& dialect, Placeholders& placeholders, std::string_view source)
      : dialect_(dialect), placeholders_(placeholders), source_(lines(source)) {}

  [[nodiscard]] std::string render(cmark_node* document) && {
    const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document), cmark_iter_free);
    while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
      cmark_node* node = cmark_iter_get_node(walk.get());
      const bool entering = cmark_iter_get_event_type(walk.get()) == CMARK_EVENT_ENTER;
      if ((cmark_node_get_type(node) & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_INLINE) {
        entering ? enter_span(node) : leave_span(node);
      } else {
        entering ? enter_block(node) : leave_block(node);
      }
    }
    return std::move(out_);
  }

 private:
  /// A rule and a code block have no children, and are never left.
  void enter_block(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    flush();
    source_line_ = static_cast<std::size_t>(cmark_node_get_start_line(node));
    if (lists_.empty()) blank_line_due_ = true;
    if (type == CMARK_NODE_BLOCK_QUOTE) ++quotes_;
    if (type == CMARK_NODE_LIST) start_list(node);
    if (type == CMARK_NODE_ITEM) start_item(node);
    if (type == CMARK_NODE_HEADING) open_style(dialect_.bold);
    if (type == CMARK_NODE_THEMATIC_BREAK) write_line("──────────");
    if (type == CMARK_NODE_CODE_BLOCK) write_code(escape_markup(literal(node)), language_of(node));
    if (is_a(node, "table_header") || is_a(node, "table_row")) table_.emplace_back();
  }

  void leave_block(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HEADING) close_style();
    if (is_a(node, "table_cell")) end_cell(cmark_node_parent(cmark_node_parent(node)));
    if (is_a(node, "table")) write_code(lay_out(std::exchange(table_, {})));
    flush();
    if (type == CMARK_NODE_BLOCK_QUOTE && --quotes_ == 0 && std::exchange(quote_open_, false))
      out_ += dialect_.quote.close;
    if (type == CMARK_NODE_LIST) lists_.pop_back();
    if (type == CMARK_NODE_ITEM) write_bare_marker();
  }

  void enter_span(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_TEXT) add_text(node);
    if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) break_line();
    if (type == CMARK_NODE_CODE) add_code(node);
    if ((type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) && link_depth_++ == 0) link_start_ = line_.size();
    if (type == CMARK_NODE_STRONG) open_style(dialect_.bold);
    if (type == CMARK_NODE_EMPH) open_style(dialect_.italic);
    if (is_a(node, "strikethrough")) open_style(dialect_.struck);
  }

  /// Only links and styles have children.
  void leave_span(cmark_node* node) {
    const char* url = cmark_node_get_url(node);
    url != nullptr ? end_link(url) : close_style();
  }

  [[nodiscard]] std::string literal(cmark_node* node) const {
    return placeholders_.reveal(cmark_node_get_literal(node), Placeholders::Form::source);
  }

  void add_code(cmark_node* node) {
    if (styled()) line_ += placeholders_.mark(dialect_.code.open);
    line_ += literal(node);
    if (styled()) line_ += placeholders_.mark(dialect_.code.close);
  }

  void add_text(cmark_node* node) {
    if (dialect_.marks_are_text && style_closed_at_ == line_.size()) {
      const std::string text = literal(node);
      if (!text.empty() && joins_word(text.front())) line_ += zero_width_space;
    }
    line_ += cmark_node_get_literal(node);
  }

  /// Marks mean nothing in a table's code block or in a link's label.
  [[nodiscard]] bool styled() const { return table_.empty() && link_depth_ == 0; }

  void open_style(const Dialect::Marks& style) {
    const bool shown = styled() && std::ranges::find(marks_, &style) == marks_.end();
    styles_.push_back(shown);
    if (!shown) return;
    const std::string_view before = std::string_view(line_).substr(0, line_.find_last_not_of(Placeholders::filler) + 1);
    if (dialect_.marks_are_text && !before.empty() && joins_word(before.back())) line_ += zero_width_space;
    marks_.push_back(&style);
    line_ += placeholders_.mark(style.open);
  }

  void close_style() {
    const bool shown = styles_.back();
    styles_.pop_back();
    if (!shown) return;
    line_ += placeholders_.mark(marks_.back()->close);
    marks_.pop_back();
    style_closed_at_ = line_.size();
  }

  /// Emphasis ends with the line.
  void break_line() {
    if (!styled()) {
      line_ += ' ';
      return;
    }
    for (auto style = marks_.rbegin(); style != marks_.rend(); ++style) line_ += placeholders_.mark((*style)->close);
    line_ += '\n';
    for (const Dialect::Marks* style : marks_) line_ += placeholders_.mark(style->open);
  }

  void end_link(std::string_view url) {
    if (--link_depth_ > 0) return;
    const std::string placeholder = placeholders_.link(url, std::string_view(line_).substr(link_start_));
    line_.replace(link_start_, std::string::npos, placeholder);
  }

  void start_list(cmark_node* list) {
    lists_.emplace_back();
    if (cmark_node_get_list_type(list) == CMARK_ORDERED_LIST) lists_.back() = cmark_node_get_list_start(list);
  }

  void start_item(cmark_node* item) {
    auto& number = lists_.back();
    write_bare_marker();
    marker_ = indent(lists_.size() - 1) + (number ? fmt::format("{}. ", (*number)++) : "• ");
    if (is_a(item, "tasklist")) marker_ += cmark_gfm_extensions_get_tasklist_item_checked(item) ? "☑ " : "☐ ";
  }

  void end_cell(cmark_node* table) {
    std::vector<Cell>& row = table_.back();
    row.push_back({.text = placeholders_.reveal(line_, Placeholders::Form::table),
                   .width = display_width(placeholders_.reveal(line_, Placeholders::Form::source)),
                   .right_aligned = cmark_gfm_extensions_get_table_alignments(table)[row.size()] == 'r'});
    line_.clear();
  }

  [[nodiscard]] static std::string indent(std::size_t levels) {
    return std::string(4 * std::min(levels, max_indent_levels), ' ');
  }

  void flush() {
    style_closed_at_.reset();
    if (line_.empty()) return;
    const std::string block =
        break_fences(placeholders_.reveal(std::exchange(line_, {}), Placeholders::Form::live), dialect_);
    // Markdown counts a line straight after an item as part of it. Unless it is indented, its writer did not.
    for (const std::string_view line : lines(block)) {
      write_line(line, source_line_ - 1 >= source_.size() || is_indented(source_[source_line_ - 1]));
      ++source_line_;
    }
  }

  /// An item that has no text of its own still keeps its place in the list.
  void write_bare_marker() {
    if (!marker_.empty()) write_line("");
  }

  void write_line(std::string_view line, bool indented = true) {
    start_line();
    if (quotes_ > 0) out_ += dialect_.quoted_line;
    out_ += marker_.empty() ? indent(indented ? lists_.size() : 0) : std::exchange(marker_, {});
    out_ += line;
  }

  void write_code(std::string_view escaped, std::string_view language = {}) {
    if (trim(escaped).empty()) return;
    escaped.remove_prefix(escaped.find_first_not_of('\n'));
    escaped = escaped.substr(0, escaped.find_last_not_of('\n') + 1);
    write_bare_marker();
    start_line();
    out_ += dialect_.code_block(language, break_fences(escaped, dialect_));
  }

  void start_line() {
    if (!out_.empty()) out_ += blank_line_due_ ? "\n\n" : "\n";
    blank_line_due_ = false;
    if (quotes_ > 0 && !std::exchange(quote_open_, true)) out_ += dialect_.quote.open;
  }

  const Dialect& dialect_;
  Placeholders& placeholders_;
  std::vector<std::string_view> source_;
  std::size_t source_line_ = 0;  ///< Where the next line of output began in `source_`, counted from 1.
  std::string out_;
  std::string line_;
  bool blank_line_due_ = false;
  int quotes_ = 0;
  bool quote_open_ = false;
  std::vector<std::optional<int>> lists_;     ///< The next number of each open list that is numbered.
  std::string marker_;                        ///< The bullet or number that the next line starts with.
  std::vector<bool> styles_;                  ///< For each open style, whether its mark was written.
  std::vector<const Dialect::Marks*> marks_;  ///< The marks that are open.
  std::optional<std::size_t> style_closed_at_;
  int link_depth_ = 0;
  std::size_t link_start_ = 0;
  Table table_;
};

using Document = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

/// Platforms find bare links themselves, so that extension is left out. A single "~" marks a range, as in "3~5".
Document parse_markdown(std::string_view text) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(
      cmark_parser_new(CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE), cmark_parser_free);
  for (const char* name : {"table", "strikethrough", "tasklist"}) {
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  }
  cmark_parser_feed(parser.get(), text.data(), text.size());
  return {cmark_parser_finish(parser.get()), cmark_node_free};
}

bool is_table_rule(std::string_view line) {
  return line.contains('-') && line.contains('|') && line.find_first_not_of("|-: \t") == std::string_view::npos;
}

std::string table_as_code(std::string_view table) {
  static const Dialect plain{
      .code_block = [](std::string_view,
                       std::string_view lines) { return fmt::format("{0}\n{1}\n{0}", code_fence, lines); },
      .link = [](std::string_view url, std::string_view) { return escape_markup(url); },
      .mention = [](std::string_view) { return ""; }};
  const std::string code = render_markdown(table, plain);
  if (!code.starts_with(code_fence)) return std::string(table);
  return replace_all(replace_all(replace_all(code, "&lt;", "<"), "&gt;", ">"), "&amp;", "&") + "\n";
}

}  // namespace

std::string escape_markup(std::string_view text) {
  if (std::ranges::none_of(text, [](char c) { return c == '&' || c == '<' || c == '>'; })) return std::string(text);
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

std::string render_markdown(std::string_view markdown, const Dialect& dialect) {
  if (markdown.size() > max_markdown_bytes) return as_plain_text(markdown, dialect);
  Placeholders placeholders(dialect);
  const std::string hidden = placeholders.hide(markdown);
  if (!parses_quickly(hidden)) return as_plain_text(markdown, dialect);
  std::string shown = Renderer(dialect, placeholders, hidden).render(parse_markdown(hidden).get());
  // Markdown sees nothing in some texts, such as a lone link definition. They must not vanish.
  if (trim(shown).empty() || shown.size() > max_rendered_bytes) return as_plain_text(markdown, dialect);
  return shown;
}

std::string tables_as_code(std::string_view markdown) {
  if (!markdown.contains('|') || markdown.size() > max_markdown_bytes) return std::string(markdown);
  const std::string without_code = chat::without_code(markdown);
  const std::vector<std::string_view> prose = lines(without_code);
  const auto offset_of = [&](std::size_t line) {
    return line < prose.size() ? static_cast<std::size_t>(prose[line].data() - without_code.data()) : markdown.size();
  };
  std::string text;
  std::size_t done = 0;
  for (std::size_t first = 0; first + 1 < prose.size(); ++first) {
    if (!prose[first].contains('|') || !is_table_rule(prose[first + 1])) continue;
    std::size_t end = first + 2;
    while (end < prose.size() && prose[end].contains('|')) ++end;
    text += markdown.substr(done, offset_of(first) - done);
    done = offset_of(end);
    text += table_as_code(markdown.substr(offset_of(first), done - offset_of(first)));
    first = end - 1;
  }
  return text.append(markdown.substr(done));
}

}  // namespace crewd::platform
