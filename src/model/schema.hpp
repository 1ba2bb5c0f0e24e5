// Tool schemas as the vendors accept them.
#pragma once

#include <string_view>

#include "crewd/base/json.hpp"

namespace crewd::model {

/// An object schema with `properties` and no `anyOf`, `oneOf` or `allOf` at the top. It is looser than the
/// original, so the tool still has to check its arguments.
[[nodiscard]] Json object_schema(std::string_view schema_text);

}  // namespace crewd::model
