#include "document.hpp"

#include "crewd/base/encoding.hpp"
#include "crewd/base/text.hpp"

namespace crewd::tools {
namespace {

/// The HTML standard has a page declare its character set within this many bytes.
constexpr std::size_t charset_window = 1024;

std::string declared_charset(const WebDocument& document, bool is_html) {
  const std::string text = lower(document.content_type + ';' + document.bytes.substr(0, is_html ? charset_window : 0));
  const std::size_t key = text.find("charset=");
  const std::size_t start = key == std::string::npos ? key : text.find_first_not_of("\"' ", key + 8);
  if (start == std::string::npos) return "utf-8";
  const std::string name = text.substr(start, text.find_first_of("\"' ;/>", start) - start);
  // Browsers read these as their supersets, and pages rely on it.
  if (name == "gb2312" || name == "gbk") return "gb18030";
  return name == "iso-8859-1" ? "windows-1252" : name;
}

}  // namespace

Result<std::string> document_text(const WebDocument& document, PageStyle style) {
  const std::string type = lower(trim(document.content_type.substr(0, document.content_type.find(';'))));
  const bool is_html = type.contains("html");
  const bool is_text = type.empty() || type.starts_with("text/") || type.ends_with("json") || type.ends_with("xml") ||
                       type.ends_with("yaml") || type.ends_with("javascript");
  if (!is_text) return fail("it is {}, and only HTML, text, PDF, Word and Excel files can be read", excerpt(type, 80));
  Result<std::string> text = decode(document.bytes, declared_charset(document, is_html));
  return text && is_html ? readable_text(*text, document.url, style) : text;
}

}  // namespace crewd::tools
