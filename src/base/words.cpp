#include "crewd/base/words.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd {

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
  text = trim(text.substr(word.size()));
  return word;
}

std::string capitalised(std::string_view word) {
  return word.empty() ? "" : upper(word.substr(0, 1)).append(word.substr(1));
}

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](unsigned char c) { return (c & 0xC0U) != 0x80U; }));
}

std::vector<std::string_view> lines_with_ends(std::string_view text) {
  std::vector<std::string_view> all;
  while (!text.empty()) {
    all.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(all.back().size());
  }
  return all;
}

std::string_view without_line_end(std::string_view line) { return line.substr(0, line.find_last_not_of("\r\n") + 1); }

bool has_more_lines_than(std::string_view text, std::size_t most) {
  // The last byte ends a line, whatever it is.
  return text.size() > most && static_cast<std::size_t>(std::count(text.begin(), text.end() - 1, '\n')) >= most;
}

}  // namespace crewd
