// Word and Excel files (ECMA-376) as text. This code runs only in the reader's own process, never in the gateway's.
#pragma once

#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>

#include "crewd/base/result.hpp"

namespace crewd::tools {

class OfficePackage;

inline constexpr std::size_t longest_document_text = std::size_t{16} << 20;
/// The reader's exit code when it has printed, on standard error, why the file cannot be read.
inline constexpr int office_refusal = 65;

/// Their usual names.
inline constexpr std::string_view word_main_part = "word/document.xml";
inline constexpr std::string_view excel_main_part = "xl/workbook.xml";

/// Prints Markdown, as it goes.
Result<> print_office_text(std::string_view bytes, std::FILE* out);
/// The body with its tables, as if all tracked changes were accepted; then headers, footers, notes and comments.
Result<> print_word_text(OfficePackage& package, const std::string& main_part, std::FILE* out);
/// Each sheet as a table, without its empty rows.
Result<> print_excel_text(OfficePackage& package, const std::string& main_part, std::FILE* out);

/// A cell of a table's row, with the bar that ends it.
[[nodiscard]] std::string as_table_cell(std::string_view text);

}  // namespace crewd::tools
