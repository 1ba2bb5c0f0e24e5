// Bytes as text, for headers and JSON.
#pragma once

#include <string>
#include <string_view>

namespace crewd::net {

[[nodiscard]] std::string to_base64(std::string_view bytes);
/// Empty when the text is not base64.
[[nodiscard]] std::string from_base64(std::string_view text);

}  // namespace crewd::net
