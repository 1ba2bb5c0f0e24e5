// Signs that a message has been seen, or is being worked on. All are best effort. Use from the event loop only.
#pragma once

#include <memory>
#include <string>

#include "crewd/platform/poster.hpp"

#include "directory.hpp"

namespace crewd::discord {

/// `emoji` is a character, a common name, or a server's own as "name:id".
Task<> react(std::shared_ptr<Directory> directory, chat::Address where, std::string message, std::string emoji);

[[nodiscard]] std::unique_ptr<platform::WorkSign> typing_sign(std::shared_ptr<Directory> directory, chat::Work work);

}  // namespace crewd::discord
