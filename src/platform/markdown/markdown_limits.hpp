// Debian 12's cmark-gfm takes quadratic time and memory on some texts (CVE-2023-22483, -22486, -24824, -26485 and
// -37463). These limits keep such texts from it, and so from stalling the event loop.
#pragma once

#include <cstddef>
#include <string_view>

namespace crewd::platform {

inline constexpr std::size_t max_markdown_bytes = std::size_t{512} << 10;
/// Padded tables and links that share a definition come out longer than they went in.
inline constexpr std::size_t max_rendered_bytes = 2 * max_markdown_bytes;

/// Whether the parser's worst case for a text of this shape is small, judged in linear time. Lines end with "\n" alone.
/// What passes: lists and quotes that open within 80 columns, some 4,000 marks of emphasis or links between two blank
/// lines, and tables of some 50,000 cells.
[[nodiscard]] bool parses_quickly(std::string_view markdown);

}  // namespace crewd::platform
