#include "html.hpp"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <span>

#include <gumbo.h>

#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"

#include "isolate.hpp"

namespace crewd::tools {
namespace {

constexpr std::chrono::seconds max_parsing_time{5};
constexpr std::size_t max_parser_bytes = std::size_t{512} << 20;
constexpr std::size_t max_page_text = std::size_t{16} << 20;

std::span<GumboNode* const> child_nodes(const GumboNode& node) {
  if (node.type != GUMBO_NODE_ELEMENT) return {};
  return {reinterpret_cast<GumboNode* const*>(node.v.element.children.data), node.v.element.children.length};
}

/// Null when the element does not have it.
const char* attribute_of(const GumboNode& node, const char* name) {
  const GumboAttribute* found = gumbo_get_attribute(&node.v.element.attributes, name);
  return found != nullptr ? found->value : nullptr;
}

bool is_tag(const GumboNode& node, std::initializer_list<GumboTag> tags) {
  return node.type == GUMBO_NODE_ELEMENT && std::ranges::find(tags, node.v.element.tag) != tags.end();
}

bool is_unread(const GumboNode& element) {
  const char* written = attribute_of(element, "style");
  const std::string style = replace_all(lower(written != nullptr ? written : ""), " ", "");
  return is_tag(element, {GUMBO_TAG_HEAD, GUMBO_TAG_SCRIPT, GUMBO_TAG_STYLE, GUMBO_TAG_NOSCRIPT, GUMBO_TAG_NAV,
                          GUMBO_TAG_SVG, GUMBO_TAG_IFRAME, GUMBO_TAG_SELECT}) ||
         attribute_of(element, "hidden") != nullptr || style.contains("display:none") ||
         style.contains("visibility:hidden");
}

const GumboNode* first_element(const GumboNode& node, GumboTag tag) {
  if (is_tag(node, {tag}) && !is_unread(node)) return &node;
  for (const GumboNode* child : child_nodes(node)) {
    if (const GumboNode* found = first_element(*child, tag)) return found;
  }
  return nullptr;
}

/// Breaks and marks are held back until text follows, so an empty element leaves nothing behind.
class PageWriter {
 public:
  PageWriter(std::string_view url, PageStyle style) : url_(url), markdown_(style == PageStyle::markdown) {}

  std::string page(const GumboNode& root) && {
    if (const GumboNode* title = first_element(root, GUMBO_TAG_TITLE)) block(*title, 2, "Title: ");
    const GumboNode* main = first_element(root, GUMBO_TAG_MAIN);
    write(main != nullptr ? *main : root);
    return std::move(out_);
  }

 private:
  void write(const GumboNode& node) {
    if (out_.size() > max_page_text) return;
    if (node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_WHITESPACE) words(node.v.text.text);
    if (node.type == GUMBO_NODE_ELEMENT && !is_unread(node)) element(node);
  }

  void element(const GumboNode& node) {
    const GumboTag tag = node.v.element.tag;
    if (tag >= GUMBO_TAG_H1 && tag <= GUMBO_TAG_H6)
      return block(node, 2, markdown_ ? std::string(static_cast<std::size_t>(tag - GUMBO_TAG_H1) + 1, '#') + ' ' : "");
    if (is_tag(node, {GUMBO_TAG_P, GUMBO_TAG_TABLE, GUMBO_TAG_DL, GUMBO_TAG_HR})) return block(node, 2);
    if (is_tag(node, {GUMBO_TAG_DIV, GUMBO_TAG_BR, GUMBO_TAG_TR, GUMBO_TAG_DT, GUMBO_TAG_DD, GUMBO_TAG_SECTION,
                      GUMBO_TAG_ARTICLE, GUMBO_TAG_HEADER, GUMBO_TAG_FOOTER, GUMBO_TAG_ASIDE, GUMBO_TAG_FIGURE,
                      GUMBO_TAG_CAPTION, GUMBO_TAG_SUMMARY, GUMBO_TAG_FORM}))
      return block(node, 1);
    if (is_tag(node, {GUMBO_TAG_UL, GUMBO_TAG_OL})) return list(node);
    if (is_tag(node, {GUMBO_TAG_TD, GUMBO_TAG_TH})) return cell(node);
    if (tag == GUMBO_TAG_LI) return block(node, 1, bullet());
    if (tag == GUMBO_TAG_BLOCKQUOTE) return block(node, 2, markdown_ ? "> " : "");
    if (tag == GUMBO_TAG_PRE) return listing(node);
    if (tag == GUMBO_TAG_A) return link(node);
    if (tag == GUMBO_TAG_CODE) return enclose(node, "`", "`");
    if (is_tag(node, {GUMBO_TAG_B, GUMBO_TAG_STRONG})) return enclose(node, "**", "**");
    if (const char* description = attribute_of(node, "alt")) words(description);
    children(node);
  }

  void children(const GumboNode& node) {
    for (const GumboNode* child : child_nodes(node)) write(*child);
  }

  void block(const GumboNode& node, std::size_t breaks, std::string_view mark = {}) {
    if (in_cell_) breaks = 0;
    space_ = true;
    breaks_ = std::max(breaks_, breaks);
    marked(node, mark);
    breaks_ = std::max(breaks_, breaks);
    space_ = true;
  }

  /// False when the element had no text.
  bool marked(const GumboNode& node, std::string_view mark) {
    const std::size_t written = out_.size();
    const std::size_t held = marks_.size();
    marks_ += mark;
    children(node);
    if (out_.size() == written) marks_.resize(held);
    return out_.size() != written;
  }

  void enclose(const GumboNode& node, std::string_view before, std::string_view after) {
    if (!markdown_ || verbatim_) return children(node);
    if (marked(node, before)) out_ += after;
  }

  void link(const GumboNode& node) {
    const char* written = attribute_of(node, "href");
    const std::string target = written != nullptr && *written != '#' ? net::resolve_url(url_, written) : "";
    if (!target.starts_with("http")) return children(node);
    enclose(node, "[", "](" + target + ")");
  }

  void list(const GumboNode& node) {
    numbers_.push_back(is_tag(node, {GUMBO_TAG_OL}) ? 1 : 0);
    block(node, numbers_.size() == 1 ? 2 : 1);
    numbers_.pop_back();
  }

  std::string bullet() {
    if (numbers_.empty()) return "- ";
    const std::string indent(2 * (numbers_.size() - 1), ' ');
    return numbers_.back() == 0 ? indent + "- " : fmt::format("{}{}. ", indent, numbers_.back()++);
  }

  /// A cell of data stays on its row's line. One that holds a table is there for layout.
  void cell(const GumboNode& node) {
    if (first_element(node, GUMBO_TAG_TABLE) != nullptr) return block(node, 1);
    put("|");
    in_cell_ = true;
    block(node, 0);
    in_cell_ = false;
  }

  void listing(const GumboNode& node) {
    if (verbatim_) return children(node);
    const std::size_t written = out_.size();
    verbatim_ = true;
    block(node, 2, markdown_ ? "```\n" : "");
    verbatim_ = false;
    if (markdown_ && out_.size() != written) out_ += out_.ends_with('\n') ? "```" : "\n```";
  }

  void words(std::string_view text) {
    if (verbatim_) return put(text);
    while (!text.empty()) {
      const std::size_t length = std::min(text.find_first_of(" \t\r\n\f"), text.size());
      if (length > 0) put(text.substr(0, length));
      space_ = length < text.size();
      text.remove_prefix(std::min(length + 1, text.size()));
    }
  }

  void put(std::string_view text) {
    if (!out_.empty()) out_ += breaks_ > 0 ? std::string(breaks_, '\n') : space_ ? " " : "";
    out_.append(std::exchange(marks_, {})).append(text);
    breaks_ = 0;
    space_ = false;
  }

  std::string_view url_;
  bool markdown_;
  std::string out_;
  std::size_t breaks_ = 0;
  bool space_ = false;
  std::string marks_;
  bool verbatim_ = false;
  bool in_cell_ = false;
  /// The next number of each open list; 0 for bullets.
  std::vector<int> numbers_;
};

/// For a process that ends afterwards: the tree is never freed.
const GumboNode& parse_page(std::string_view html) {
  std::size_t allocated = 0;
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;
  options.userdata = &allocated;
  options.allocator = [](void* total, std::size_t bytes) {
    if ((*static_cast<std::size_t*>(total) += bytes) > max_parser_bytes) std::_Exit(1);
    return std::malloc(bytes);  // NOLINT(cppcoreguidelines-no-malloc): gumbo frees it.
  };
  return *gumbo_parse_with_options(&options, html.data(), html.size())->root;
}

std::string text_within(const GumboNode& node) {
  if (node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_WHITESPACE) return node.v.text.text;
  std::string text;
  for (const GumboNode* child : child_nodes(node)) text += text_within(*child);
  return text;
}

/// Each one's class, link and text. A zero byte ends each of those, and the parser lets none through.
void list_elements(const GumboNode& node, std::span<const std::string_view> classes, std::string& list) {
  const char* written = node.type == GUMBO_NODE_ELEMENT ? attribute_of(node, "class") : nullptr;
  for (const std::string_view name : split(written != nullptr ? written : "", ' ')) {
    if (std::ranges::count(classes, name) == 0) continue;
    const char* link = attribute_of(node, "href");
    list += fmt::format("{1}{0}{2}{0}{3}{0}", '\0', name, link != nullptr ? link : "", trim(text_within(node)));
    return;
  }
  for (const GumboNode* child : child_nodes(node)) list_elements(*child, classes, list);
}

}  // namespace

Result<std::vector<PageElement>> elements_of_class(std::string_view html, std::span<const std::string_view> classes) {
  const auto list = [&] {
    std::string found;
    list_elements(parse_page(html), classes, found);
    return found;
  };
  const auto listed = run_isolated(list, max_parsing_time);
  if (!listed) return fail("The page's HTML is too deeply nested or too malformed to read.");
  std::vector<PageElement> elements;
  const auto fields = split(*listed, '\0');
  for (std::size_t at = 0; at + 2 < fields.size(); at += 3)
    elements.push_back({std::string(fields[at]), std::string(fields[at + 1]), std::string(fields[at + 2])});
  return elements;
}

Result<std::string> readable_text(std::string_view html, std::string_view url, PageStyle style) {
  // Gumbo aborts on some malformed pages, and takes quadratic time and memory on others.
  auto text = run_isolated([&] { return PageWriter(url, style).page(parse_page(html)); }, max_parsing_time);
  if (!text) return fail("its HTML is too deeply nested or too malformed to read");
  return std::move(*text);
}

}  // namespace crewd::tools
