#include "crewd/base/encoding.hpp"

#include <cerrno>
#include <cstdint>

#include <iconv.h>

#include "crewd/base/text.hpp"

namespace crewd {

Result<std::string> decode(std::string_view bytes, const std::string& charset) {
  iconv_t converter = ::iconv_open("utf-8", charset.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    return fail("its character set, {}, is unknown", excerpt(charset, 40));
  std::string text;
  std::string piece(16'384, '\0');
  char* input = const_cast<char*>(bytes.data());  // NOLINT(*-const-cast): iconv only reads it.
  for (std::size_t left = bytes.size(); left > 0;) {
    char* output = piece.data();
    std::size_t room = piece.size();
    const bool stuck =
        ::iconv(converter, &input, &left, &output, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
    text.append(piece.data(), output);
    if (!stuck) continue;
    text += "\uFFFD";
    ++input;
    --left;
  }
  ::iconv_close(converter);
  return text.starts_with("\uFEFF") ? text.substr(3) : text;
}

}  // namespace crewd
