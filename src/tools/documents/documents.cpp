#include "crewd/tools/documents.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/async.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/spawn.hpp"
#include "crewd/base/text.hpp"
#include "crewd/workbench/layout.hpp"

#include "office.hpp"
#include "reader.hpp"

namespace crewd::tools {
namespace {

constexpr Duration longest_extraction = 30s;

Result<Launch> reader_launch(const config::Snapshot& config, DocumentKind kind) {
  if (kind == DocumentKind::office)
    return confined_reader(config, {running_program(), std::string(office_reader_argument)});
  CREWD_TRY(check_pdf_reader(config));
  return confined_reader(config, {"pdftotext", "-layout", "-enc", "UTF-8", "-", "-"});
}

std::unexpected<Error> sandbox_failure(std::string_view cause) {
  return fail("documents are read in a sandbox, and none can start ({}). {}", excerpt(cause, 300),
              workbench::native_sandbox()->repair());
}

std::unexpected<Error> reader_failure(const ReaderOutput& output) {
  const std::string_view said = trim(output.errors);
  if (output.code == office_refusal) return fail("{}", excerpt(said, 300));
  if (said.starts_with("bwrap:") || said.starts_with("sandbox-exec:")) return sandbox_failure(said);
  if (said.contains("Incorrect password")) return fail("it is protected by a password. Ask for a copy without one.");
  if (output.code > 128 || said.contains("Out of memory")) {
    return fail("it is damaged, or needs over {} MB of memory. Ask for it again, or in smaller parts.",
                most_reader_megabytes);
  }
  return fail("it is damaged ({}). Ask for it to be saved and sent again.",
              excerpt(said.substr(said.rfind('\n') + 1), 200));
}

/// pdftotext ends each page with a form feed.
Result<std::string> with_page_numbers(std::string_view pages) {
  if (pages.find_first_not_of(" \n\f") == std::string_view::npos) {
    return fail("it has no text, only pictures, as a scan does. Ask for the original, or run OCR on it (ocrmypdf).");
  }
  std::string text;
  for (int number = 1; !pages.empty(); ++number) {
    const std::string_view page = pages.substr(0, pages.find('\f'));
    text += trim(page).empty() ? fmt::format("[Page {} has no text: it is blank, or a picture.]\n", number)
                               : fmt::format("[Page {}]\n{}", number, page);
    pages.remove_prefix(std::min(page.size() + 1, pages.size()));
  }
  return text;
}

Result<std::string> text_from(DocumentKind kind, const ReaderOutput& output) {
  const bool cut = output.text.size() > longest_document_text;
  if (output.code != 0 && !cut) return reader_failure(output);
  const std::string masked = mask_secrets(output.text);
  const std::string_view kept = head(masked, longest_document_text);
  Result<std::string> text = kind == DocumentKind::pdf ? with_page_numbers(kept) : std::string(kept);
  if (text && trim(*text).empty()) return fail("it has no text. Pictures in it are not read.");
  if (text && cut) {
    *text += fmt::format("\n[The rest is left out: the text is over {} MB. Ask for the file in smaller parts.]",
                         longest_document_text >> 20);
  }
  return text;
}

}  // namespace

std::optional<DocumentKind> document_kind(std::string_view name, std::string_view bytes) {
  static constexpr std::array<std::string_view, 6> office{".docx", ".docm", ".doc", ".xlsx", ".xlsm", ".xls"};
  if (bytes.starts_with("%PDF-")) return DocumentKind::pdf;
  // A zip file holds the names of its members uncompressed.
  if (bytes.starts_with("PK\3\4") && (bytes.contains(word_main_part) || bytes.contains(excel_main_part)))
    return DocumentKind::office;
  const std::string extension = lower(fs::path(name).extension().string());
  if (extension == ".pdf" && (head(bytes, 1024).contains("%PDF-") || !as_text(bytes))) return DocumentKind::pdf;
  if (std::ranges::count(office, extension) > 0 && !as_text(bytes)) return DocumentKind::office;
  return std::nullopt;
}

Result<> check_pdf_reader(const config::Snapshot& config) {
  if (!find_program("pdftotext", reader_environment(config)).empty()) return {};
  return fail(
      "pdftotext is not installed on the gateway's machine. Install it with `apt install poppler-utils poppler-data` "
      "or `brew install poppler`.");
}

Task<Result<std::string>> extract_text(const config::Snapshot& config, DocumentKind kind, std::string_view bytes) {
  CREWD_CO_TRY(const auto& launch, reader_launch(config, kind));
  const auto run = co_await run_reader(launch, bytes, longest_document_text, longest_extraction);
  if (!run) co_return sandbox_failure(run.error().message);
  const std::optional<ReaderOutput>& output = *run;
  if (!output) co_return fail("reading it took over {}. Ask for it in smaller parts.", describe(longest_extraction));
  co_return co_await offload([&] { return text_from(kind, *output); });
}

}  // namespace crewd::tools
