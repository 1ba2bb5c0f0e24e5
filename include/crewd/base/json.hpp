// JSON from outside has no guaranteed shape. These readers never throw: what is absent, null or of another type
// reads as empty. Use them, and parse_json() and to_text(), in place of the library's own, which also compile slowly.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "crewd/base/result.hpp"

namespace crewd {

using Json = nlohmann::json;

/// Refuses nesting deeper than 128, and more than 500,000 values or one for each 16 bytes, whichever is more.
[[nodiscard]] Result<Json> parse_json(std::string_view text);
/// Null when the text is not JSON.
[[nodiscard]] Json parse_json_or_null(std::string_view text);
/// Invalid UTF-8 becomes U+FFFD. Keys are sorted, so equal values give equal bytes.
[[nodiscard]] std::string to_text(const Json& json, int indent = -1);

[[nodiscard]] const Json& member(const Json& object, std::string_view key);
[[nodiscard]] const std::string& text_at(const Json& object, std::string_view key);
[[nodiscard]] std::int64_t integer_at(const Json& object, std::string_view key, std::int64_t otherwise = 0);
[[nodiscard]] bool flag_at(const Json& object, std::string_view key, bool otherwise = false);
[[nodiscard]] const std::vector<Json>& array_at(const Json& object, std::string_view key);
[[nodiscard]] std::vector<std::string> texts_at(const Json& object, std::string_view key);

}  // namespace crewd
