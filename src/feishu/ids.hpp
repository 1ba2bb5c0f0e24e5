// Feishu's ids and links, as people and OpenClaw write them. Pure functions.
#pragma once

#include <string>
#include <string_view>

#include "crewd/config/platform.hpp"

namespace crewd::feishu {

inline constexpr std::string_view our_prefix = "feishu:";

/// As the rest of crewd knows a chat, a person or an app. Empty stays empty.
[[nodiscard]] std::string prefixed(std::string_view id);
[[nodiscard]] std::string unprefixed(std::string_view id);

/// Whether it starts with `kind`, such as "oc_", and is safe in a path or a tag.
[[nodiscard]] bool is_id(std::string_view text, std::string_view kind);

[[nodiscard]] config::Reference chat_reference(std::string_view written);
[[nodiscard]] config::Reference user_reference(std::string_view written);
[[nodiscard]] config::Reference target_reference(std::string_view written);

/// It opens the chat. Feishu has no link to one message that a bot can make, so the message is named only for us.
[[nodiscard]] std::string link_to(std::string_view api_url, std::string_view chat, std::string_view message);
[[nodiscard]] Result<config::MessageLink> parse_link(std::string_view written);

}  // namespace crewd::feishu
