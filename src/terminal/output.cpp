#include "crewd/terminal/output.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include <unistd.h>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

namespace crewd::terminal {
namespace {

bool shows_colour(std::FILE* stream) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return ::isatty(::fileno(stream)) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

void print_to(std::FILE* stream, std::string_view text, Style style) {
  static constexpr std::array codes{0, 1, 2, 32, 33, 31};
  std::string shown = printable(mask_secrets(std::string(text)));
  if (style != Style::plain && shows_colour(stream)) {
    shown = fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(style)), shown);
  }
  // run() asks the stream for errors once, at the end.
  std::ignore = std::fwrite(shown.data(), 1, shown.size(), stream);
  std::ignore = std::fflush(stream);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : '\0');
    if (byte == '\r' && next == '\n') continue;
    if (byte == 0xC2 && next >= 0x80 && next <= 0x9F) {
      shown += fmt::format("\\u{:04x}", next);
      ++i;
    } else if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7F) {
      shown += fmt::format("\\u{:04x}", byte);
    } else {
      shown += text[i];
    }
  }
  return shown;
}

void print(std::string_view text, Style style) { print_to(stdout, text, style); }

void print_aside(std::string_view text, Style style) { print_to(stderr, text, style); }

void print_json(const Json& json) { print(to_text(json, 2) + "\n"); }

void print_field(std::string_view label, std::string_view text, Style style) {
  constexpr std::size_t column = 11;
  print(fmt::format("{:<{}} ", label, column - 1), Style::strong);
  print(replace_all(text, "\n", "\n" + std::string(column, ' ')), style);
  print("\n");
}

bool prints_to_terminal() { return ::isatty(STDOUT_FILENO) != 0; }

bool is_interactive() { return ::isatty(STDIN_FILENO) != 0 && prints_to_terminal(); }

}  // namespace crewd::terminal
