// Strings are UTF-8. Letter case means ASCII letter case.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crewd {

[[nodiscard]] std::string lower(std::string_view text);
[[nodiscard]] std::string upper(std::string_view text);
[[nodiscard]] bool equal_ignoring_case(std::string_view left, std::string_view right);
[[nodiscard]] bool contains_ignoring_case(std::span<const std::string> list, std::string_view item);
/// Also removes no-break and ideographic spaces.
[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
/// Lines without their LF or CRLF.
[[nodiscard]] std::vector<std::string_view> lines(std::string_view text);
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// The whole text as a decimal number.
[[nodiscard]] std::optional<std::int64_t> to_integer(std::string_view text);

/// At most `bytes` from the start or the end, never part of a character.
[[nodiscard]] std::string_view head(std::string_view text, std::size_t bytes);
[[nodiscard]] std::string_view tail(std::string_view text, std::size_t bytes);
/// One line of at most about `bytes`, with an ellipsis where it was cut.
[[nodiscard]] std::string excerpt(std::string_view text, std::size_t bytes);
/// Text over `bytes` keeps its start and end, around a line that says how much is left out.
[[nodiscard]] std::string abridge(std::string_view text, std::size_t bytes);
/// Columns on a terminal or in a code block; a Chinese character takes two.
[[nodiscard]] std::size_t display_width(std::string_view text);
[[nodiscard]] bool is_utf8(std::string_view text);
[[nodiscard]] std::string to_utf8(char32_t character);

/// ` Did you mean "builder"?` when a candidate is close to `word`, else empty.
[[nodiscard]] std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);

/// Sixteen hex digits that stand for the text, the same in every run. Not for secrets.
[[nodiscard]] std::string fingerprint(std::string_view text);

/// Random lower-case hex digits, fit for secrets.
[[nodiscard]] std::string random_id(std::size_t digits = 16);

}  // namespace crewd
