// Taking text apart into words, characters and whole lines. Pure functions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crewd {

/// Removes the first word, and the white space after it.
std::string_view take_word(std::string_view& text);
[[nodiscard]] std::string capitalised(std::string_view word);
[[nodiscard]] std::size_t count_characters(std::string_view text);

/// Each with its line end, so that joining them gives the same bytes.
[[nodiscard]] std::vector<std::string_view> lines_with_ends(std::string_view text);
[[nodiscard]] std::string_view without_line_end(std::string_view line);
/// A list of lines takes 16 bytes for each, however short, so a bound on a file's bytes is not enough.
[[nodiscard]] bool has_more_lines_than(std::string_view text, std::size_t most);

}  // namespace crewd
