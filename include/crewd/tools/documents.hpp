// The text of PDF, Word and Excel files. Anyone can send one, so it is parsed by a program of its own, in a sandbox
// that shows it the system's folders and nothing else, with no network and with bounds on time, memory and output.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crewd/base/result.hpp"
#include "crewd/base/task.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::tools {

enum class DocumentKind { pdf, office };

/// By its content. The name decides only for bytes that are not text, so that a damaged file is called so. It blocks.
[[nodiscard]] std::optional<DocumentKind> document_kind(std::string_view name, std::string_view bytes);

/// Known secrets are masked. The error gives the cause and the fix, and continues "Its text cannot be read: ".
/// Use from the event loop only.
Task<Result<std::string>> extract_text(const config::Snapshot& config, DocumentKind kind, std::string_view bytes);

/// Fails when the program that reads PDFs is not installed, and says how to install it.
[[nodiscard]] Result<> check_pdf_reader(const config::Snapshot& config);

/// With this as its only argument, crewd is the program that reads Word and Excel files.
inline constexpr std::string_view office_reader_argument = "--office-text";
/// Its main function: a file on standard input, and its text on standard output.
int run_office_reader();

}  // namespace crewd::tools
