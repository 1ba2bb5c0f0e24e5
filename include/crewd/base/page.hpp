// One page of a long text. Pure functions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "crewd/base/json.hpp"

namespace crewd {

struct PageRequest {
  std::int64_t first_line = 1;
  std::int64_t lines = 2000;
  std::int64_t column = 0;  ///< Bytes to skip in the first line.
};

/// From `offset`, `limit` and `cursor`.
[[nodiscard]] PageRequest read_page_request(const Json& arguments);

/// At most 50 KiB, followed by how to go on when there is more.
[[nodiscard]] Result<std::string> page_of(std::string_view text, const PageRequest& request);

}  // namespace crewd
