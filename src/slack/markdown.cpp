#include "markdown.hpp"

#include <algorithm>
#include <cctype>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <cmark-gfm-core-extensions.h>
#include <fmt/format.h>

#include "crewd/base/text.hpp"

#include "markdown_limits.hpp"
#include "mrkdwn.hpp"
#include "placeholders.hpp"
#include "table.hpp"

namespace crewd::slack {
namespace {

constexpr std::string_view zero_width_space = "\u200B";
constexpr std::size_t max_indent_levels = 8;

/// Slack has no escape for a backtick, and takes any three for a fence.
std::string break_fences(std::string_view text) {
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

std::string as_plain_text(std::string_view markdown) { return break_fences(escape(trim(markdown))); }

/// The only way in which the library's extensions name their nodes.
bool is_a(cmark_node* node, std::string_view type) { return cmark_node_get_type_string(node) == type; }

/// Slack sees emphasis only where its marks are not joined to a word.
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
  Renderer(Placeholders& placeholders, std::string_view source) : placeholders_(placeholders), source_(lines(source)) {}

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
    if (type == CMARK_NODE_HEADING) open_style('*');
    if (type == CMARK_NODE_THEMATIC_BREAK) write_line("──────────");
    if (type == CMARK_NODE_CODE_BLOCK) write_code(escape(literal(node)));
    if (is_a(node, "table_header") || is_a(node, "table_row")) table_.emplace_back();
  }

  void leave_block(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HEADING) close_style();
    if (is_a(node, "table_cell")) end_cell(cmark_node_parent(cmark_node_parent(node)));
    if (is_a(node, "table")) write_code(lay_out(std::exchange(table_, {})));
    flush();
    if (type == CMARK_NODE_BLOCK_QUOTE) --quotes_;
    if (type == CMARK_NODE_LIST) lists_.pop_back();
    if (type == CMARK_NODE_ITEM) write_bare_marker();
  }

  void enter_span(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_TEXT) add_text(node);
    if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) break_line();
    if (type == CMARK_NODE_CODE) line_ += styled() ? fmt::format("`{}`", literal(node)) : literal(node);
    if ((type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) && link_depth_++ == 0) link_start_ = line_.size();
    if (type == CMARK_NODE_STRONG) open_style('*');
    if (type == CMARK_NODE_EMPH) open_style('_');
    if (is_a(node, "strikethrough")) open_style('~');
  }

  /// Only links and styles have children.
  void leave_span(cmark_node* node) {
    const char* url = cmark_node_get_url(node);
    url != nullptr ? end_link(url) : close_style();
  }

  [[nodiscard]] std::string literal(cmark_node* node) const {
    return placeholders_.reveal(cmark_node_get_literal(node), Placeholders::Form::source);
  }

  void add_text(cmark_node* node) {
    if (style_closed_at_ == line_.size()) {
      const std::string text = literal(node);
      if (!text.empty() && joins_word(text.front())) line_ += zero_width_space;
    }
    line_ += cmark_node_get_literal(node);
  }

  /// Marks mean nothing in a table's code block or in a link's label.
  [[nodiscard]] bool styled() const { return table_.empty() && link_depth_ == 0; }

  void open_style(char mark) {
    const bool shown = styled() && !marks_.contains(mark);
    styles_.push_back(shown);
    if (!shown) return;
    const std::string_view before = std::string_view(line_).substr(0, line_.find_last_not_of(Placeholders::filler) + 1);
    if (!before.empty() && joins_word(before.back())) line_ += zero_width_space;
    marks_ += mark;
    line_ += mark;
  }

  void close_style() {
    const bool shown = styles_.back();
    styles_.pop_back();
    if (!shown) return;
    line_ += marks_.back();
    marks_.pop_back();
    style_closed_at_ = line_.size();
  }

  /// Slack's emphasis ends with the line.
  void break_line() {
    if (!styled()) {
      line_ += ' ';
      return;
    }
    line_.append(marks_.rbegin(), marks_.rend()).append("\n").append(marks_);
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
    const std::string block = break_fences(placeholders_.reveal(std::exchange(line_, {}), Placeholders::Form::mrkdwn));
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
    if (quotes_ > 0) out_ += "> ";
    out_ += marker_.empty() ? indent(indented ? lists_.size() : 0) : std::exchange(marker_, {});
    out_ += line;
  }

  void write_code(std::string_view escaped) {
    if (trim(escaped).empty()) return;
    escaped.remove_prefix(escaped.find_first_not_of('\n'));
    escaped = escaped.substr(0, escaped.find_last_not_of('\n') + 1);
    write_bare_marker();
    start_line();
    out_ += fmt::format("{0}\n{1}\n{0}", code_fence, break_fences(escaped));
  }

  void start_line() {
    if (!out_.empty()) out_ += blank_line_due_ ? "\n\n" : "\n";
    blank_line_due_ = false;
  }

  Placeholders& placeholders_;
  std::vector<std::string_view> source_;
  std::size_t source_line_ = 0;  ///< Where the next line of output began in `source_`, counted from 1.
  std::string out_;
  std::string line_;
  bool blank_line_due_ = false;
  int quotes_ = 0;
  std::vector<std::optional<int>> lists_;  ///< The next number of each open list that is numbered.
  std::string marker_;                     ///< The bullet or number that the next line starts with.
  std::vector<bool> styles_;               ///< For each open style, whether its mark was written.
  std::string marks_;                      ///< The marks that are open.
  std::optional<std::size_t> style_closed_at_;
  int link_depth_ = 0;
  std::size_t link_start_ = 0;
  Table table_;
};

using Document = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

/// Slack finds bare links itself, so that extension is left out. A single "~" marks a range, as in "3~5".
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

}  // namespace

std::string to_mrkdwn(std::string_view markdown) {
  if (markdown.size() > max_markdown_bytes) return as_plain_text(markdown);
  Placeholders placeholders;
  const std::string hidden = placeholders.hide(markdown);
  if (!parses_quickly(hidden)) return as_plain_text(markdown);
  std::string mrkdwn = Renderer(placeholders, hidden).render(parse_markdown(hidden).get());
  // Markdown sees nothing in some texts, such as a lone link definition. They must not vanish.
  if (trim(mrkdwn).empty() || mrkdwn.size() > max_mrkdwn_bytes) return as_plain_text(markdown);
  return mrkdwn;
}

}  // namespace crewd::slack
