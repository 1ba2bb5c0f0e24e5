#include "crewd/net/multipart.hpp"

#include "crewd/base/text.hpp"

namespace crewd::net {
namespace {

/// As browsers write a name, so that it cannot end its header.
std::string form_quoted(std::string_view text) {
  return replace_all(replace_all(replace_all(replace_all(text, "\"", "%22"), "\r", "%0D"), "\n", "%0A"), "\\", "%5C");
}

}  // namespace

void set_multipart(Request& request, std::span<const FormPart> parts) {
  const std::string boundary = "crewd-" + random_id(32);
  request.headers.push_back({"Content-Type", "multipart/form-data; boundary=" + boundary});
  std::string& body = request.body = "";
  for (const FormPart& part : parts) {
    body += fmt::format("--{}\r\nContent-Disposition: form-data; name=\"{}\"", boundary, form_quoted(part.name));
    if (!part.file_name.empty()) body += fmt::format("; filename=\"{}\"", form_quoted(part.file_name));
    if (!part.file_name.empty() || !part.media_type.empty()) {
      body +=
          "\r\nContent-Type: " + (part.media_type.empty() ? "application/octet-stream" : form_quoted(part.media_type));
    }
    body.append("\r\n\r\n").append(part.content).append("\r\n");
  }
  body += fmt::format("--{}--\r\n", boundary);
}

}  // namespace crewd::net
