// Which files a model can be shown. Pure functions.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/result.hpp"
#include "crewd/model/conversation.hpp"

namespace crewd::tools {

/// By its first bytes, whatever it is called: JPEG, PNG, GIF, WebP or PDF. Empty for anything else.
[[nodiscard]] std::string_view media_type_of(std::string_view bytes);

/// Whether it is a JPEG, PNG or WebP that is over this many pixels on a side, or too heavy for some vendor.
[[nodiscard]] bool wants_scaling(std::string_view bytes, int longest_side);
/// As Exif numbers it, from 1 to 8. It is 1 for an upright JPEG, and for anything else.
[[nodiscard]] unsigned jpeg_orientation(std::string_view bytes);

/// Fails for what is not media, or is beyond what every vendor takes. The error continues "It is not shown: ".
[[nodiscard]] Result<model::Media> as_media(std::string name, std::string_view bytes);

}  // namespace crewd::tools
