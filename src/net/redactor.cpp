#include <algorithm>

#include "crewd/net/relay.hpp"

namespace crewd::net {

std::string Redactor::pass(std::string piece, bool last) {
  piece.insert(0, std::exchange(held_, {}));
  for (const std::string& text : hidden_) {
    for (std::size_t at = 0; !text.empty() && (at = piece.find(text, at)) != std::string::npos; at += text.size())
      piece.replace(at, text.size(), text.size(), '*');
  }
  std::size_t held = 0;
  for (const std::string_view text : hidden_) {
    for (std::size_t size = std::min(text.size(), piece.size()); !last && size > held; --size) {
      if (piece.ends_with(text.substr(0, size))) held = size;
    }
  }
  held_ = piece.substr(piece.size() - held);
  piece.resize(piece.size() - held);
  return piece;
}

}  // namespace crewd::net
