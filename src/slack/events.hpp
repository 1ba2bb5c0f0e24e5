// Socket Mode frames and stored messages, as values. Pure functions, which take any JSON and never throw.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/chat/message.hpp"

namespace crewd::slack {

/// A message as far as Slack's own words tell it. Directory::complete() adds the rest.
struct ParsedMessage {
  /// `pressed` is a button or a slash command.
  enum class Event { sent, edited, deleted, pressed };
  chat::Message message;
  bool kind_known = false;
  bool in_private_channel = false;
  std::vector<std::string> groups;  ///< The user groups that it mentions.
  Event event = Event::sent;
  std::vector<std::string> mentioned_before;  ///< For an edit.
};

struct Hello {
  std::int64_t connections = 0;
};
struct Disconnect {
  std::string reason;
};
/// Slack dropped events, because the app had more than its hourly share.
struct EventsDropped {
  Time since;
};
struct TokensRevoked {};
struct HomeOpened {
  std::string user;
};
/// Who can read a channel has changed, or who is in the workspace.
struct PeopleMoved {
  std::string user;  ///< May be empty.
};
struct Ignored {};

struct Frame {
  std::string envelope_id;  ///< Empty when no acknowledgement is due.
  std::variant<Ignored, Hello, Disconnect, EventsDropped, TokensRevoked, HomeOpened, PeopleMoved, ParsedMessage>
      content;
};

[[nodiscard]] Frame read_frame(std::string_view text, Time now);

[[nodiscard]] chat::File read_file(const Json& file);

/// An event's message or one from history. Empty for noise, and for a reply that is still being streamed.
[[nodiscard]] std::optional<ParsedMessage> read_message(const Json& message);

}  // namespace crewd::slack
