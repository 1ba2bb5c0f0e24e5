#include "sharing.hpp"

#include <algorithm>

namespace crewd::workbench {
namespace {

bool continues_name(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || std::string_view("_-.~").contains(c);
}

/// Whether the text starts with the path of one of the folders. `/tmp` is not among them: it is the machine's own.
bool starts_with_folder(std::string_view text, const Sharing& sharing) {
  const auto starts_with = [&](const std::string& path) {
    return path != "/tmp" && text.starts_with(path) &&
           (text.size() == path.size() || !continues_name(text[path.size()]));
  };
  return std::ranges::any_of(sharing.copied, starts_with) || std::ranges::any_of(sharing.own, starts_with) ||
         std::ranges::any_of(sharing.links, starts_with, &SharedLink::path);
}

}  // namespace

std::string Sharing::outward(std::string_view text) const {
  std::string moved;
  for (std::size_t at = 0; at < text.size(); moved += text[at++]) {
    const bool starts_path = text[at] == '/' && (at == 0 || !continues_name(text[at - 1]));
    if (starts_path && starts_with_folder(text.substr(at), *this)) moved += root;
  }
  return moved;
}

std::string Sharing::inward(std::string_view text) const {
  std::string moved;
  for (std::size_t at = 0; !root.empty() && (at = text.find(root)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(at + root.size());
    moved += text.substr(0, starts_with_folder(rest, *this) ? at : at + root.size());
    text = rest;
  }
  return moved.append(text);
}

}  // namespace crewd::workbench
