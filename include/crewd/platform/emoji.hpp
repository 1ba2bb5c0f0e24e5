// An emoji by its name and as a character. The config may give either.
#pragma once

#include <string>
#include <string_view>

namespace crewd::platform {

/// The name, without colons, of ":eyes:", "eyes" or the character. Empty for a character that is not in our short list.
[[nodiscard]] std::string shortcode(std::string_view emoji);
/// The character for any of those. Empty for a name that is not in the list.
[[nodiscard]] std::string emoji_character(std::string_view emoji);

}  // namespace crewd::platform
