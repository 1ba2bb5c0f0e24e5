#include "crewd/chat/message.hpp"

#include <fmt/format.h>

namespace crewd::chat {

std::string Message::text_with_files() const {
  std::string all = text;
  for (const File& file : files) all += fmt::format("\n[file: {}, fileId {}]", file.name, file.id);
  return all;
}

}  // namespace crewd::chat
