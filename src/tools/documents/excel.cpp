#include <algorithm>
#include <vector>

#include "crewd/base/text.hpp"

#include "number_format.hpp"
#include "office.hpp"
#include "package.hpp"

namespace crewd::tools {
namespace {

struct Sheet {
  std::string name;
  std::string part;
  bool hidden = false;
};

struct Workbook {
  std::vector<Sheet> sheets;
  std::vector<std::string> strings;
  std::vector<std::string> formats;  ///< By the number of a cell's style.
  bool counts_from_1904 = false;
};

/// The reading of Japanese text, which is stored beside it.
bool is_phonetic(std::string_view name) { return name == "rPh"; }

/// Empty when there is no such item.
std::string_view item_at(const std::vector<std::string>& items, std::string_view number) {
  const std::int64_t index = to_integer(trim(number)).value_or(-1);
  return index >= 0 && index < std::ssize(items) ? items[static_cast<std::size_t>(index)] : std::string_view();
}

/// 2 for "B7"; 0 when it names no column.
std::size_t column_of(std::string_view reference) {
  std::size_t column = 0;
  for (const char letter : reference.substr(0, 3)) {
    if (letter >= 'A' && letter <= 'Z') column = column * 26 + static_cast<std::size_t>(letter - 'A' + 1);
  }
  return column;
}

Result<> read_sheet_list(OfficePackage& package, const std::string& part, const Relationships& links, Workbook& book) {
  const auto open = [&](const XmlElement& element) {
    if (element.name == "workbookPr" && (element["date1904"] == "1" || element["date1904"] == "true"))
      book.counts_from_1904 = true;
    if (element.name != "sheet") return;
    const auto link = links.find(element["id"]);
    book.sheets.push_back(
        {std::string(element["name"]),
         link != links.end() ? link->second.target : fmt::format("xl/worksheets/sheet{}.xml", book.sheets.size() + 1),
         lower(element["state"]).ends_with("hidden")});
  };
  return package.read(part, {.open = open});
}

Result<> read_shared_strings(OfficePackage& package, const std::string& part, Workbook& book) {
  std::string item;
  const auto close = [&](std::string_view name, std::string_view text) {
    if (name == "t") item += text;
    if (name == "si") book.strings.push_back(std::exchange(item, {}));
  };
  return package.read(part, {.close = close, .skips = is_phonetic});
}

Result<> read_number_formats(OfficePackage& package, const std::string& part, Workbook& book) {
  std::map<std::int64_t, std::string> custom;
  const auto open = [&](const XmlElement& element) {
    const std::int64_t id = to_integer(element["numFmtId"]).value_or(0);
    if (element.name == "numFmt") custom[id] = element["formatCode"];
    if (element.name == "xf") book.formats.emplace_back(custom.contains(id) ? custom[id] : built_in_number_format(id));
  };
  return package.read(part, {.open = open, .skips = [](std::string_view name) { return name == "cellStyleXfs"; }});
}

Result<Workbook> read_workbook(OfficePackage& package, const std::string& main_part) {
  CREWD_TRY(const auto& links, package.relationships(main_part));
  const auto part_for = [&](std::string_view type) {
    const std::string linked = target_of_type(links, type);
    return linked.empty() ? fmt::format("xl/{}.xml", type) : linked;
  };
  Workbook book;
  Result<> read = read_sheet_list(package, main_part, links, book);
  if (const std::string part = part_for("sharedStrings"); read && package.has(part))
    read = read_shared_strings(package, part, book);
  if (const std::string part = part_for("styles"); read && package.has(part))
    read = read_number_formats(package, part, book);
  if (!read) return std::unexpected(read.error());
  return book;
}

class SheetPrinter {
 public:
  SheetPrinter(const Workbook& book, std::FILE* out) : book_(book), out_(out) {}

  void open(const XmlElement& element) {
    if (element.name != "c") return;
    cell_ = {.column = std::max(column_of(element["r"]), cell_.column + 1),
             .type = std::string(element["t"]),
             .format = item_at(book_.formats, element["s"].empty() ? "0" : element["s"])};
  }

  void close(std::string_view name, std::string_view text) {
    if (name == "v" || name == "t") cell_.value += text;
    if (name == "f") cell_.formula = text;
    if (name == "c") add_cell(cell_text());
    if (name != "row") return;
    if (!row_.empty()) fmt::print(out_, "|{}\n", row_);
    row_.clear();
    filled_ = cell_.column = 0;
  }

 private:
  struct Cell {
    std::size_t column = 0;
    std::string type;
    std::string_view format;
    std::string value;
    std::string formula;
  };

  [[nodiscard]] std::string cell_text() const {
    // Libraries store a formula without its result.
    if (cell_.value.empty()) return cell_.formula.empty() || cell_.type == "str" ? "" : '=' + cell_.formula;
    if (cell_.type == "s") return std::string(item_at(book_.strings, cell_.value));
    if (cell_.type == "b") return cell_.value == "0" || cell_.value == "false" ? "FALSE" : "TRUE";
    if (!cell_.type.empty() && cell_.type != "n") return cell_.value;
    return format_cell_number(cell_.value, cell_.format, book_.counts_from_1904);
  }

  void add_cell(std::string_view text) {
    if (trim(text).empty()) return;
    while (++filled_ < cell_.column) row_ += as_table_cell("");
    // How Excel stores a carriage return.
    row_ += as_table_cell(replace_all(text, "_x000D_", ""));
  }

  const Workbook& book_;
  std::FILE* out_;
  Cell cell_;
  std::string row_;
  std::size_t filled_ = 0;
};

}  // namespace

Result<> print_excel_text(OfficePackage& package, const std::string& main_part, std::FILE* out) {
  CREWD_TRY(const auto& book, read_workbook(package, main_part));
  // Whoever is shown only the start must know that there are more.
  std::vector<std::string> names;
  for (const Sheet& sheet : book.sheets) names.push_back(sheet.name);
  if (names.size() > 1) fmt::print(out, "Sheets: {}\n\n", join(names, ", "));
  for (const Sheet& sheet : book.sheets) {
    fmt::print(out, "## {}{}\n", sheet.name, sheet.hidden ? " (hidden)" : "");
    SheetPrinter printer(book, out);
    CREWD_TRY(package.read(sheet.part, {.open = std::bind_front(&SheetPrinter::open, &printer),
                                        .close = std::bind_front(&SheetPrinter::close, &printer),
                                        .skips = is_phonetic}));
    fmt::print(out, "\n");
  }
  return {};
}

}  // namespace crewd::tools
