#include "office.hpp"

#include <array>

#include "crewd/base/text.hpp"
#include "crewd/tools/documents.hpp"

#include "package.hpp"

namespace crewd::tools {

std::string as_table_cell(std::string_view text) {
  return fmt::format(" {} |", replace_all(replace_all(trim(text), "|", "\\|"), "\n", "<br>"));
}

Result<> print_office_text(std::string_view bytes, std::FILE* out) {
  // Encrypted files and those of Office 97 are both wrapped in Microsoft's compound file format.
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    return fail(
        "it is protected by a password, or in the old .doc or .xls format. Ask for a .docx or .xlsx without a "
        "password, or a PDF.");
  }
  CREWD_TRY(auto&& package, OfficePackage::open(bytes));
  CREWD_TRY(const auto& links, package.relationships(""));
  std::string main_part = target_of_type(links, "officeDocument");
  if (main_part.empty()) main_part = package.has(word_main_part) ? word_main_part : excel_main_part;
  if (main_part.starts_with("word/")) return print_word_text(package, main_part, out);
  if (main_part.starts_with("xl/") && main_part.ends_with(".xml") && package.has(main_part))
    return print_excel_text(package, main_part, out);
  return fail("it is neither a .docx nor an .xlsx file. Ask for one of those, or a PDF.");
}

int run_office_reader() {
  std::string bytes;
  std::array<char, 16'384> piece{};
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stdin)) bytes.append(piece.data(), count);
  const Result<> printed = print_office_text(bytes, stdout);
  if (printed) return 0;
  fmt::print(stderr, "{}", printed.error().message);
  return office_refusal;
}

}  // namespace crewd::tools
