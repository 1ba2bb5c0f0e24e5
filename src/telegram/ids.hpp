// How chats, topics, people and messages are spelt. Pure functions.
//
//   telegram:42                 a person
//   telegram:42@7001            their private chat with the bot 7001; Telegram calls it 42 for every bot
//   telegram:-100123            a group
//   telegram:-100123:topic:5    a topic of a forum, where General is 1
//
// A message's id is its number. In a basic group each bot has its own numbers, so there it is "15@7001". A topic in a
// private chat is a thread, "42:5".
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "crewd/config/platform.hpp"

namespace crewd::telegram {

inline constexpr std::string_view id_prefix = "telegram:";
inline constexpr std::int64_t general_topic = 1;

struct Place {
  std::string chat;  ///< As the Bot API takes it: a number, or the "@name" of a public group.
  std::int64_t topic = 0;

  [[nodiscard]] bool is_private() const { return !chat.starts_with('-') && !chat.starts_with('@'); }
  [[nodiscard]] bool is_supergroup() const { return chat.starts_with("-100") || chat.starts_with('@'); }
  [[nodiscard]] bool is_basic_group() const { return !is_private() && !is_supergroup(); }
};

[[nodiscard]] std::string user_id(std::int64_t number);
/// Also for a person's id.
[[nodiscard]] Place place_of(std::string_view conversation);
[[nodiscard]] std::string conversation_id(const Place& place, std::int64_t bot);
[[nodiscard]] std::string message_id_in(const Place& place, std::int64_t number, std::int64_t bot);
/// 0 when the id is not one that this bot can use there.
[[nodiscard]] std::int64_t message_number(const Place& place, std::string_view id, std::int64_t bot);
/// As chat::Message::ordinal. `date` is in seconds.
[[nodiscard]] std::int64_t ordinal_in(const Place& place, std::int64_t number, std::int64_t date);

[[nodiscard]] config::Reference user_reference(std::string_view written);
[[nodiscard]] config::Reference channel_reference(std::string_view written);
[[nodiscard]] config::Reference target_reference(std::string_view written);

/// Empty outside a supergroup: other messages have no link.
[[nodiscard]] std::string link_to(const Place& place, std::int64_t number);
/// It names the group, which stands for its topics too: a task's topic is not a conversation of its own.
[[nodiscard]] Result<config::MessageLink> parse_link(std::string_view written);

[[nodiscard]] std::string session_name_of(const config::SessionPlace& place);
[[nodiscard]] std::optional<config::SessionPlace> session_place_of(std::string_view name);

}  // namespace crewd::telegram
