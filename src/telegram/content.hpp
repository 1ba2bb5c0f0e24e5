// What a message says, as Markdown and files. Pure functions.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crewd/chat/message.hpp"

#include "wire.hpp"

namespace crewd::telegram {

/// The user id of one of our bots, by its username; empty for any other.
using BotFinder = std::function<std::string(std::string_view username)>;

struct Said {
  std::string text;
  std::vector<std::string> mentions;
  std::vector<chat::File> files;
};

/// `pieces` are one message, or the messages that an album or a long text was cut into. "/stop@our_bot" becomes a
/// mention and "/stop". A forward says whose it is, and so is never a command, and it mentions nobody.
[[nodiscard]] Said said_in(std::span<const wire::Content* const> pieces, const BotFinder& our_bot);

/// `inner` as the Markdown for that entity. Whoever it mentions is added to `mentions`.
[[nodiscard]] std::string marked(const wire::Entity& entity, const std::string& inner, const BotFinder& our_bot,
                                 std::vector<std::string>& mentions);
[[nodiscard]] std::string quoted_lines(std::string_view text);
/// Words for what has neither text nor a file.
[[nodiscard]] std::string described(const wire::Content& message);
[[nodiscard]] std::optional<chat::File> file_in(const wire::Content& message);

/// More of it may be on its way.
[[nodiscard]] bool may_go_on(const wire::Content& message);
[[nodiscard]] bool goes_on_with(const wire::Content& message, const wire::Content& next);

/// A block to put under a reply.
[[nodiscard]] std::string quotation(std::string_view author, std::string_view text);

}  // namespace crewd::telegram
