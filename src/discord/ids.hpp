// Discord's ids, and how people write them. An id is a "snowflake": a decimal number that begins with the time at which
// it was made. This folder keeps ids bare, and adds the prefix where one leaves it. Pure functions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "crewd/config/platform.hpp"

namespace crewd::discord {

inline constexpr std::string_view id_prefix = "discord:";

[[nodiscard]] bool is_snowflake(std::string_view text);
/// Greater for a later id, and 0 for text that is none.
[[nodiscard]] std::int64_t number_of(std::string_view snowflake);
[[nodiscard]] Time time_of(std::string_view snowflake);
/// From "2027-01-02T08:31:26.123000+00:00". Discord gives all times in UTC.
[[nodiscard]] std::optional<Time> parse_iso_time(const std::string& text);

/// Empty stays empty.
[[nodiscard]] std::string prefixed(std::string_view id);
/// Discord's own id for a user or a conversation of ours.
[[nodiscard]] std::string bare(std::string_view id);

/// A private thread has other readers than its channel, so it is a conversation of its own: "discord:<channel>/<id>".
[[nodiscard]] std::string private_thread_id(std::string_view channel, std::string_view thread);
/// The conversation that such a thread is in; otherwise empty.
[[nodiscard]] std::string parent_conversation(std::string_view conversation);

/// A server's or a channel's name as a key of the config: "My Crew!" is "my-crew". Letters beyond ASCII stay.
[[nodiscard]] std::string slug_of(std::string_view name);

[[nodiscard]] config::Reference channel_reference(std::string_view written);
[[nodiscard]] config::Reference user_reference(std::string_view written);

/// An empty `guild` is for a DM.
[[nodiscard]] std::string link_to(std::string_view guild, std::string_view channel, std::string_view message);
[[nodiscard]] Result<config::MessageLink> parse_link(std::string_view written);

}  // namespace crewd::discord
