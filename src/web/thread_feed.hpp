// One local thread as server-sent events. Use from the event loop only.
#pragma once

#include <cstdint>

#include "crewd/web/chat.hpp"

namespace crewd::web {

[[nodiscard]] std::string event_text(std::string_view name, const Json& data);
[[nodiscard]] net::ServerResponse event_stream(std::function<Task<>(net::BodyWriter&)> feed);
[[nodiscard]] Json message_json(const config::Snapshot& config, const chat::HistoryRow& row);

/// Writes what was said after the sequence `after`, then whatever happens, until the reader leaves.
/// Until a person says more, idle marks tell how the turn for the message `question` ended.
Task<> feed_thread(const LocalChat& chat, chat::Address thread, std::int64_t after, std::string question,
                   net::BodyWriter& out);

}  // namespace crewd::web
