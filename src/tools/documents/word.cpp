#include <vector>

#include "crewd/base/text.hpp"

#include "office.hpp"
#include "word_outline.hpp"

namespace crewd::tools {
namespace {

constexpr std::int64_t most_word_columns = 63;

/// Prints one part. Paragraphs, cells and rows nest; each hands its text to the one around it when it ends.
class WordPrinter {
 public:
  WordPrinter(const Relationships& links, WordOutline& outline, std::FILE* out)
      : links_(links), outline_(outline), out_(out) {}

  /// Deleted or moved text, earlier formatting, tab stops, ruby text, and the copy of a drawing for older programs.
  bool skips(std::string_view name) {
    const bool deleted = name == "del" || name == "moveFrom";
    if (deleted && !blocks_.empty()) blocks_.back().has_deletion = true;
    return deleted || name.ends_with("Change") || name == "tabs" || name == "rt" || name == "Fallback";
  }

  void open(const XmlElement& element) {
    const std::string_view name = element.name;
    if (name == "p" || name == "tc" || name == "tr") return blocks_.push_back({});
    if (name == "footnote" || name == "endnote" || name == "comment") {
      // The lines that set notes off from the page are notes too, of a special type.
      if (element["type"].empty() || element["type"] == "normal") add(fmt::format("[{} {}] ", name, element["id"]));
      if (!element["author"].empty()) add(fmt::format("{}: ", element["author"]));
    }
    if (blocks_.empty()) return;
    read_property(element, blocks_.back());
    if (name == "tab") add("\t");
    if (name == "br" || name == "cr") add("\n");
    if (name == "noBreakHyphen") add("-");
    if (name == "footnoteReference" || name == "endnoteReference" || name == "commentReference")
      add(fmt::format("[{} {}]", name.substr(0, name.find('R')), element["id"]));
    if (name == "hyperlink") {
      const auto link = links_.find(element["id"]);
      url_ = link == links_.end() ? "" : link->second.target;
    }
  }

  void close(std::string_view name, std::string_view text) {
    if (name == "t") add(text);
    if (name == "hyperlink" && !url_.empty()) add(fmt::format(" <{}>", url_));
    if (name == "tbl") add("\n");
    if (name != "p" && name != "tc" && name != "tr") return;
    const Block block = std::move(blocks_.back());
    blocks_.pop_back();
    if (name == "tr") add(fmt::format("|{}\n", block.text));
    if (name == "p") add_paragraph(block);
    if (name != "tc") return;
    add(as_table_cell(block.text));
    for (std::size_t column = 1; column < block.columns; ++column) add(as_table_cell(""));
  }

 private:
  struct Block {
    OutlinePlace place;
    std::string text;
    std::size_t columns = 1;
    bool has_deletion = false;
  };

  static void read_property(const XmlElement& element, Block& block) {
    block.place.read(element);
    if (element.name == "gridSpan") block.columns = element.number("val", most_word_columns);
    if (element.name != "gridBefore") return;
    for (std::size_t left = element.number("val", most_word_columns); left > 0; --left) block.text += as_table_cell("");
  }

  /// An empty paragraph has its number too, unless it is empty because it was deleted.
  void add_paragraph(const Block& block) {
    const bool empty = trim(block.text).empty();
    if (empty && block.has_deletion) return;
    const std::string mark = outline_.next_mark(block.place);
    if (!empty) add(fmt::format("{}{}\n", mark, block.text));
  }

  void add(std::string_view text) {
    if (blocks_.empty()) return fmt::print(out_, "{}", text);
    blocks_.back().text += text;
  }

  const Relationships& links_;
  WordOutline& outline_;
  std::FILE* out_;
  std::vector<Block> blocks_;
  std::string url_;
};

Result<> print_word_part(OfficePackage& package, const std::string& part, WordOutline& outline, std::FILE* out) {
  CREWD_TRY(const auto& links, package.relationships(part));
  WordPrinter printer(links, outline, out);
  return package.read(part, {.open = std::bind_front(&WordPrinter::open, &printer),
                             .close = std::bind_front(&WordPrinter::close, &printer),
                             .skips = std::bind_front(&WordPrinter::skips, &printer)});
}

}  // namespace

Result<> print_word_text(OfficePackage& package, const std::string& main_part, std::FILE* out) {
  CREWD_TRY(const auto& links, package.relationships(main_part));
  CREWD_TRY(auto&& outline, WordOutline::read(package, links));
  CREWD_TRY(print_word_part(package, main_part, outline, out));
  for (const std::string_view type : {"header", "footer", "footnotes", "endnotes", "comments"}) {
    for (const auto& [id, link] : links) {
      if (link.type != type || !package.has(link.target)) continue;
      CREWD_TRY(print_word_part(package, link.target, outline, out));
    }
  }
  return {};
}

}  // namespace crewd::tools
