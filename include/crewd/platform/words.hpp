// What adapters do alike with a person's words. Pure functions.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"

namespace crewd::platform {

/// No quotation may be added to such a text, since it would become the command's arguments.
[[nodiscard]] inline bool looks_like_command(std::string_view text) {
  text = trim(chat::after_mentions(text));
  return text.starts_with('/') || text.starts_with('!') || text.starts_with("！");
}

/// A name for the thread that a text begins. Empty when it holds only mentions.
[[nodiscard]] inline std::string title_from(std::string_view text, std::size_t bytes) {
  const std::string words = chat::replace_mentions(text, [](std::string_view /*id*/) { return ""; });
  return std::string(trim(excerpt(words, bytes)));
}

}  // namespace crewd::platform
