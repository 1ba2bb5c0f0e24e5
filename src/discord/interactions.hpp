// Buttons and slash commands, which both stand for a typed command. Use from the event loop only.
#pragma once

#include <memory>
#include <string>

#include "directory.hpp"

namespace crewd::discord {

/// Such as "/approve 12". Empty for an interaction of another kind.
[[nodiscard]] std::string command_in(const Json& interaction);
[[nodiscard]] std::string channel_in(const Json& interaction);

/// Within three seconds, or the person is shown a failure. What the command does follows as an ordinary post.
Task<> acknowledge(std::shared_ptr<Directory> directory, Json interaction);

/// Makes the chat commands the bot's slash commands, unless they are already.
Task<> publish_menu(std::shared_ptr<Directory> directory);

}  // namespace crewd::discord
