// Telegram has no threads. One that begins in a forum's General becomes a topic, if the bot may make one. Anywhere else
// it is a chain of replies, since topics do not nest. Use from the event loop only.
#pragma once

#include "api.hpp"
#include "ledger.hpp"

namespace crewd::telegram {

/// Where Telegram is told to put a message.
struct Destination {
  Place place;
  std::int64_t reply_to = 0;
  bool is_task_topic = false;
};

[[nodiscard]] Destination destination_of(const Api& api, const chat::Address& to, const std::string& quotes);

/// Opens the topic for `post.to`, unless its thread has been settled as one thing or the other.
Task<Done> open_thread(Api& api, Ledger& ledger, const chat::Post& post, Pace pace);

}  // namespace crewd::telegram
