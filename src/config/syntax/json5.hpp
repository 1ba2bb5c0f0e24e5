// JSON5 (https://spec.json5.org), with one liberty: any character outside ASCII may appear in an unquoted key, except
// for spaces and the punctuation that an input method puts in place of ASCII's.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crewd/config/node.hpp"
#include "crewd/config/report.hpp"

namespace crewd::config {

inline constexpr int max_nesting = 64;
/// A value takes a few hundred bytes of memory, however short its text.
inline constexpr std::size_t max_values = 200'000;

/// Empty after reporting an error. Of two members with one key the later is kept, with a warning.
[[nodiscard]] std::optional<Node> parse_json5(std::string_view text, std::string file, Report& report);

}  // namespace crewd::config
