#include "crewd/permissions/inert.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include "crewd/base/text.hpp"

namespace crewd::permissions {
namespace {

bool misleads_the_eye(utf8proc_int32_t character) {
  if (character == '\n' || character == '\t' || character == ' ') return false;
  switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
    case UTF8PROC_CATEGORY_ZS:
      return true;
    default:
      return false;
  }
}

}  // namespace

std::string inert(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const auto read =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
    const std::size_t length = read > 0 ? static_cast<std::size_t>(read) : 1;
    if (read <= 0) {
      shown += fmt::format("\\x{:02X}", static_cast<unsigned char>(text.front()));
    } else if (misleads_the_eye(character) || text.starts_with("```")) {
      shown += fmt::format("\\u{{{:X}}}", character);
    } else {
      shown += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return shown;
}

std::string code_block(std::string_view text) { return fmt::format("```\n{}\n```", inert(text)); }

std::string code_span(std::string_view text) {
  return fmt::format("`{}`", replace_all(replace_all(inert(text), "`", "'"), "\n", " "));
}

}  // namespace crewd::permissions
