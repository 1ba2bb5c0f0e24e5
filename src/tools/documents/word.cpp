#include <algorithm>
#include <vector>

#include "crewd/base/text.hpp"

#include "office.hpp"
#include "package.hpp"

namespace crewd::tools {
namespace {

constexpr std::int64_t most_word_columns = 63;
constexpr std::int64_t deepest_word_level = 9;

std::size_t number_in(std::string_view text, std::int64_t most) {
  return static_cast<std::size_t>(std::clamp<std::int64_t>(to_integer(text).value_or(0), 0, most));
}

/// Deleted or moved text, earlier formatting, tab stops, ruby text, and the copy of a drawing for older programs.
bool is_unseen_in_word(std::string_view name) {
  return name == "del" || name == "moveFrom" || name.ends_with("Change") || name == "tabs" || name == "rt" ||
         name == "Fallback";
}

/// Prints one part. Paragraphs, cells and rows nest; each hands its text to the one around it when it ends.
class WordPrinter {
 public:
  WordPrinter(const Relationships& links, std::FILE* out) : links_(links), out_(out) {}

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
    if (name == "p" && !trim(block.text).empty()) add(fmt::format("{}{}\n", block.mark, block.text));
    if (name != "tc") return;
    add(as_table_cell(block.text));
    for (std::size_t column = 1; column < block.columns; ++column) add(as_table_cell(""));
  }

 private:
  struct Block {
    std::string mark;  ///< Of a heading or a list's item.
    std::string text;
    std::size_t columns = 1;
  };

  static void read_property(const XmlElement& element, Block& block) {
    const std::string_view value = element["val"];
    if (element.name == "gridSpan") block.columns = number_in(value, most_word_columns);
    if (element.name == "gridBefore") {
      for (std::size_t left = number_in(value, most_word_columns); left > 0; --left) block.text += as_table_cell("");
    }
    if (element.name == "pStyle" && value.starts_with("Heading"))
      block.mark = std::string(number_in(value.substr(7), deepest_word_level), '#') + ' ';
    if (element.name == "pStyle" && (value.starts_with("ListBullet") || value.starts_with("ListNumber")))
      block.mark = "- ";
    if (element.name == "ilvl" && !block.mark.starts_with('#'))
      block.mark = std::string(2 * number_in(value, deepest_word_level), ' ') + "- ";
  }

  void add(std::string_view text) {
    if (blocks_.empty()) return fmt::print(out_, "{}", text);
    blocks_.back().text += text;
  }

  const Relationships& links_;
  std::FILE* out_;
  std::vector<Block> blocks_;
  std::string url_;
};

Result<> print_word_part(OfficePackage& package, const std::string& part, std::FILE* out) {
  const auto links = package.relationships(part);
  if (!links) return std::unexpected(links.error());
  WordPrinter printer(*links, out);
  return package.read(part, {.open = std::bind_front(&WordPrinter::open, &printer),
                             .close = std::bind_front(&WordPrinter::close, &printer),
                             .skips = is_unseen_in_word});
}

}  // namespace

Result<> print_word_text(OfficePackage& package, const std::string& main_part, std::FILE* out) {
  const auto links = package.relationships(main_part);
  if (!links) return std::unexpected(links.error());
  if (Result<> printed = print_word_part(package, main_part, out); !printed) return printed;
  for (const std::string_view type : {"header", "footer", "footnotes", "endnotes", "comments"}) {
    for (const auto& [id, link] : *links) {
      if (link.type != type || !package.has(link.target)) continue;
      if (Result<> printed = print_word_part(package, link.target, out); !printed) return printed;
    }
  }
  return {};
}

}  // namespace crewd::tools
