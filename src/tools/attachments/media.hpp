// Which files a model can be shown. Pure functions.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/result.hpp"
#include "crewd/model/conversation.hpp"

namespace crewd::tools {

/// By its first bytes, whatever it is called: JPEG, PNG, GIF, WebP or PDF. Empty for anything else.
[[nodiscard]] std::string_view media_type_of(std::string_view bytes);

/// Fails for what is not media, or is beyond what every vendor takes. The error continues "It is not shown: ".
[[nodiscard]] Result<model::Media> as_media(std::string name, std::string_view bytes);

}  // namespace crewd::tools
