#include "terminal.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"

namespace crewd::workbench {

std::string key_bytes(std::string_view key) {
  constexpr auto named = std::to_array<std::pair<std::string_view, const char*>>({
      {"enter", "\r"},
      {"return", "\r"},
      {"tab", "\t"},
      {"space", " "},
      {"escape", "\x1b"},
      {"esc", "\x1b"},
      {"backspace", "\x7f"},
      {"bspace", "\x7f"},
      {"delete", "\x1b[3~"},
      {"up", "\x1b[A"},
      {"down", "\x1b[B"},
      {"right", "\x1b[C"},
      {"left", "\x1b[D"},
      {"home", "\x1b[H"},
      {"end", "\x1b[F"},
      {"pageup", "\x1b[5~"},
      {"pagedown", "\x1b[6~"},
      {"btab", "\x1b[Z"},
  });
  const std::string name = lower(key);
  for (const auto& [known, bytes] : named) {
    if (name == known) return bytes;
  }
  for (const std::string_view control : {"c-", "ctrl-", "ctrl+", "^"}) {
    if (name.starts_with(control) && name.size() == control.size() + 1) return {static_cast<char>(name.back() & 0x1f)};
  }
  if (name.starts_with("m-") && name.size() == 3) return {'\x1b', key.back()};
  return std::string(key);
}

std::string without_escapes(std::string_view output) {
  std::string text;
  for (std::size_t at = 0; at < output.size(); ++at) {
    const char byte = output[at];
    if (byte == '\x1b') {
      const char kind = ++at < output.size() ? output[at] : '\0';
      if (kind == '[') {
        while (++at < output.size() && (output[at] < '@' || output[at] > '~')) {
        }
      } else if (kind == ']') {
        at = std::min(output.find_first_of("\a\x1b\n", at), output.size());
        if (at < output.size() && output[at] != '\a') --at;
      } else if (kind == '(' || kind == ')') {
        ++at;
      }
    } else if (byte == '\r' || byte == '\n') {
      // A return starts a line, as a progress bar's does, and the line feed that follows it starts no other.
      if (at == 0 || output[at - 1] != '\r') text += '\n';
    } else if (byte != '\a' && byte != '\b') {
      text += byte;
    }
  }
  return text;
}

}  // namespace crewd::workbench
