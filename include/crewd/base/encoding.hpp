// Bytes in other character sets.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/result.hpp"

namespace crewd {

/// As UTF-8, without a byte order mark. A byte that does not belong to the character set becomes U+FFFD.
[[nodiscard]] Result<std::string> decode(std::string_view bytes, const std::string& charset);

}  // namespace crewd
