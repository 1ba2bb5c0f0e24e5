// What a post looks like on Discord. Pure functions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/chat/message.hpp"
#include "crewd/config/account.hpp"

namespace crewd::discord {

/// Markdown as the texts of the messages that it takes.
[[nodiscard]] std::vector<std::string> message_parts(std::string_view markdown, const config::Account& account);

/// The text of a post that the bot makes under its own name.
[[nodiscard]] std::string signed_text(const chat::Post& post);
/// The body of a new post or an edit. It can notify the people that it mentions, and never a role or everyone.
[[nodiscard]] Json message_body(const std::string& text, const chat::Post& post, const config::Account& account);
/// Within some minutes, Discord takes a second post with the same nonce for the first.
[[nodiscard]] std::string nonce_of(const chat::Post& post);
[[nodiscard]] std::string thread_name(std::string_view title);

/// Whether a message shows this post, although Discord strips spaces and invisible characters, and renames files.
[[nodiscard]] bool shows(const Json& message, const chat::Post& post);

}  // namespace crewd::discord
