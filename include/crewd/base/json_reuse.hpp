// parse_json() and to_text() for loops that run thousands of times in a turn. They work in the caller's memory.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/json.hpp"

namespace crewd {

/// Allocates nothing where the new value has the shape of the old, as a stream's events do. A failure leaves null.
Result<> parse_json_into(std::string_view text, Json& into);

void append_json(std::string& text, const Json& json);
/// The same as appending `Json(string)`.
void append_json_string(std::string& text, std::string_view string);

}  // namespace crewd
