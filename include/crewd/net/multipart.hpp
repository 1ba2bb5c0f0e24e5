// The body of an upload, as multipart/form-data.
#pragma once

#include <span>
#include <string_view>

#include "crewd/net/http.hpp"

namespace crewd::net {

struct FormPart {
  std::string_view name;
  std::string_view content;
  std::string_view file_name;   ///< Empty for a plain field.
  std::string_view media_type;  ///< May be empty.
};

/// Sets the request's body, and adds its Content-Type.
void set_multipart(Request& request, std::span<const FormPart> parts);

}  // namespace crewd::net
